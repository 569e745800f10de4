export { type Escalation, isClosed, isPending } from "@watchbill/shared/schemas/escalation";
export { type Amended, amendEscalation, declarePin, type Stamp, stampTriage } from "./legacy/annotate.ts";
export { type Filed, fileEscalation } from "./legacy/file.ts";
export { type Promoted, promoteToL2 } from "./legacy/promote.ts";
export { archiveClosed } from "./legacy/prune.ts";
export { type Resolved, type ResolveOptions, type Route, resolveEscalation } from "./legacy/resolve.ts";
export { type Request, resolveEscalations } from "./operations/resolve.ts";
export { AMENDMENT_DETAIL_CAP } from "./rules/amendment.ts";
export { canonicalRootCause, type Promotion } from "./rules/cluster.ts";
export { type Filing, NO_TASK } from "./rules/filing.ts";
export { type Related, relatedPending } from "./rules/related.ts";
export { carriesRuling, type Ruling } from "./rules/ruling.ts";
export {
  addExclusions,
  defaultExcludeFile,
  ensureExcludeFile,
  hasExcludeFile,
  readExclusions,
  removeExclusions,
} from "./store/exclude-file.ts";
export { knownQueuesFolder } from "./store/known.ts";
export { isRecordName, MAIN_QUEUE, type QueueFolder, RECONCILIATION_QUEUE } from "./store/layout.ts";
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
  findStatuses,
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
export { loopOf } from "./store/watch-loop.ts";
export { uniqueWatcherLease, watcherLeasePrefix } from "./store/watcher-lease.ts";
