/**
 * Asking a person, for the verbs, the MCP server and the hooks.
 *
 * 1. `ask` files the question, or finds the same one. `findQuestion` finds one by its id.
 * 2. `waitForAnswer` blocks until it is closed.
 * 3. `beginCollecting` reads the answer, and its `finish` notes that the asker has been given it.
 */
export { type Asked, ask } from "./ask.ts";
export { type Answered, beginCollecting, type Collection, markCollected } from "./collect.ts";
export { callerQueues, type FiledQuestion, findQuestion, ownQuestions } from "./find.ts";
export type { Question } from "./question.ts";
export { waitForAnswer } from "./wait.ts";
export { withdraw } from "./withdraw.ts";
