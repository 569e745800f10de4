// The rules for decisions. The record's type is in @watchbill/shared/schemas/decision.
export { type Closing, closeDecision, findDecision } from "./close.ts";
export { localDecisionId, qualifiedId, queueScopedId } from "./ids.ts";
export { ensureOpenDecision } from "./open-decision.ts";
export { parkLine } from "./parking.ts";
export { type Question, recordQuestions } from "./question.ts";
export { reapDecisions } from "./reaping.ts";
export { isRealQueue, openRegistry, type Registry } from "./registry.ts";
export { type Filed, type Filing, writeDecision } from "./write.ts";
