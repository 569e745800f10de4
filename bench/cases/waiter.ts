import { mkdirSync } from "node:fs";
import type { Case } from "../measure.ts";
import { againstInotifywait, staged, timeToExit } from "../wake.ts";

export const measure: Case = async (box) => {
  mkdirSync(box.path("queue"));
  const target = { work: "ask --wait, from the close to its exit", limit: 2 };
  return [
    await againstInotifywait(box, "queue", target, async () => {
      const waiter = box.start("escalation-queue", ["ask", "Ship it?", "--wait", "--queue-dir", "queue"]);
      const [id] = await waiter.printed(/esc-\S+(?=\n)/);
      const path = `queue/${id}.json`;
      // A close begins with this rename, and it is what wakes both waiters.
      return timeToExit(waiter, staged(box, path, { ...box.readJson(path), status: "resolved" }));
    }),
  ];
};
