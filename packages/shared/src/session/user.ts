import { hostname, userInfo } from "node:os";

/** Whose account this process runs under, as in `ann@laptop`. */
export function userAtHost(): string {
  try {
    return `${userInfo().username}@${hostname()}`;
  } catch {
    // A container may run under an id that has no name.
    return `uid ${process.getuid?.()}@${hostname()}`;
  }
}
