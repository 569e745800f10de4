export { type Escalation, isClosed, isPending } from "@watchbill/shared/schemas/escalation";
export { isPinned } from "./rules/pins.ts";
export { type ResolverTier, resolverTier } from "./rules/resolvers.ts";
export {
  addExclusions,
  defaultExcludeFile,
  ensureExcludeFile,
  readExclusions,
  removeExclusions,
} from "./store/exclude-file.ts";
export { checkId, isRecordName, type QueueFolder } from "./store/layout.ts";
export {
  ensureQueue,
  knownQueues,
  locateQueue,
  type Queue,
  type QueueOptions,
  queueAt,
} from "./store/locate.ts";
export {
  findEscalations,
  type Lookup,
  readEscalation,
  readRootFile,
  rootFileNames,
  type Scan,
  scanAll,
  scanPending,
  skippingUnreadable,
  type Unreadable,
} from "./store/read.ts";
