// The only way to the decision files. Writers take the time, then `openRegistry(root)` for a fleet
// root other than the default. The record's type is in @watchbill/shared/schemas/decision.
export { type Closing, closeDecision } from "./close.ts";
export { localDecisionId, qualifiedId, queueScopedId } from "./ids.ts";
export { type Question, recordQuestion } from "./question.ts";
export { isRealQueue, normalQueue, openRegistry, type Registry } from "./registry.ts";
export {
  decisionsFolder,
  type Scan,
  type StoredDecision,
  scanDecisions,
  syncDecisions,
  type Unreadable,
} from "./store.ts";
export { type Filed, type Filing, writeDecision } from "./write.ts";
