export { type Child, type Finished, until } from "./child.ts";
export { escalationBuilder } from "./escalations.ts";
export { BIN_DIR, findProgram, REPOSITORY } from "./locations.ts";
export { serveOnLoopback } from "./loopback.ts";
export { needs } from "./needs.ts";
export { preparation } from "./preparations.ts";
export { holdLock, runOnTerminal } from "./programs.ts";
export { type FileMap, Sandbox } from "./sandbox.ts";
export { sandbox } from "./test-sandbox.ts";
