export { collect, duration, instant, integer, seconds } from "./arguments.ts";
export { beforeExit } from "./before-exit.ts";
export { PROJECT_ROOT_FLAG } from "./flags.ts";
export { readInput, textOrStdin } from "./input.ts";
export type { Outcome, Output } from "./outcome.ts";
export { jsonLine, lines, report } from "./outcome.ts";
export { createProgram, Verb } from "./program.ts";
export { isTerminal, note, progress, warn, writeStdout } from "./streams.ts";
export type { Terminal } from "./terminal.ts";
