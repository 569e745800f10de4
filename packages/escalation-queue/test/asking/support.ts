import { readdirSync } from "node:fs";
import { sandbox } from "@watchbill/testkit";
import { expect } from "vitest";

export const QUEUE = "data/escalations";
export const QUESTION = "Drop the legacy table?";

/** A project with a queue of its own, and short ways to ask and answer in it. */
export function project() {
  const box = sandbox({ [`${QUEUE}/.keep`]: "" });
  const queue = (args, options) => box.run("escalation-queue", args, options);
  return Object.assign(box, {
    queue,
    ask: (args = [], options = {}) => queue(["ask", QUESTION, ...args], options),
    pending: () => readdirSync(box.path(QUEUE)).filter((name) => name.endsWith(".json")),
    async answer(id, text, ...flags) {
      expect(await queue(["resolve", id, "--resolution", text, ...flags])).toMatchObject({ exitCode: 0 });
    },
    async startWaiting(args) {
      const waiter = box.start("escalation-queue", args);
      const [id] = await waiter.printed(/esc-\S+(?=\n)/);
      return Object.assign(waiter, { id });
    },
  });
}
