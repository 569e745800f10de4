// The rules for decisions. The record's type is in @watchbill/shared/schemas/decision.
export { findDecision } from "./close.ts";
export {
  localDecisionId,
  type Question,
  qualifiedId,
  queueScopedId,
  recordQuestions,
  writeDecision,
} from "./filing.ts";
export { ensureOpenDecision } from "./open-decision.ts";
export { parkLine } from "./parking.ts";
export { reapDecisions } from "./reaping.ts";
export { isRealQueue, openRegistry, type Registry } from "./registry.ts";
