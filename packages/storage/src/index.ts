export { type Context, openContext } from "./context.ts";
export * from "./interface/changes.ts";
export type * from "./interface/documents.ts";
export * from "./interface/ids.ts";
export * from "./interface/leases.ts";
export type * from "./interface/queue.ts";
export * from "./interface/results.ts";
export type { Storage } from "./interface/storage.ts";
export { onceReachable } from "./reachable.ts";
