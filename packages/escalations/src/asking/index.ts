/**
 * Asking a person, for the verbs and the MCP server.
 *
 * 1. `askHuman` files the question, or finds the same ask. Then `pushQuestion`.
 * 2. `waitForAnswer` blocks until the record is closed.
 * 3. `collectAnswer`, only once the closed record has really been sent to the caller.
 */
export { collectAnswer } from "./answers.ts";
export { type Asked, askHuman } from "./ask.ts";
export { holderOf } from "./holder.ts";
export { pushQuestion } from "./push.ts";
export type { Question } from "./question.ts";
export { waitForAnswer } from "./wait.ts";
