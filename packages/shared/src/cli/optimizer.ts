const setFlag = (flag: string): void => process.getBuiltinModule("node:v8").setFlagsFromString(flag);

/**
 * For a verb that passes once over its data and exits. V8 would spend a tenth of a long brief on optimizing
 * code that is about to end. It refuses saved bytecode meanwhile, so call this once the verb is loaded.
 */
export function skipOptimizing(): void {
  // Node's own modules have saved bytecode too, and every digest needs this one.
  process.getBuiltinModule("node:crypto");
  setFlag("--no-opt");
}

/** Call it before loading much more code. Node 22 goes on refusing saved bytecode, and compiles the source. */
export function resumeOptimizing(): void {
  setFlag("--opt");
}
