/** The SHA-256 of `text` in hex, or its first `digits` digits. Stored ids and file names are made from it. */
export function sha256(text: string, digits?: number): string {
  // An import would make every verb that shares a chunk with this load the module.
  return process.getBuiltinModule("node:crypto").hash("sha256", text).slice(0, digits);
}
