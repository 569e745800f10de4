/**
 * For a verb that passes once over its data and exits. V8 would spend a third of a long brief on optimizing
 * code that is about to end. Saved bytecode is refused from here on, so call it once the verb is loaded.
 */
export function skipOptimizing(): void {
  // Node's own modules have saved bytecode too, and every digest needs this one.
  process.getBuiltinModule("node:crypto");
  process.getBuiltinModule("node:v8").setFlagsFromString("--no-opt");
}
