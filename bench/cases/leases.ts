import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { againstNode, type Case, timeCommand } from "../measure.ts";

const LIMIT = 1.8;

export const measure: Case = async (box) => {
  box.env.CLAUDE_PID = `${process.pid}`;
  const file = join(box.fleet, "leases", "watcher-shop.lease");
  // These verbs exit 0 whatever happens, so each sample checks that its work was done.
  const time = (verb: string): number => {
    const elapsed = timeCommand(box, ["lease-cli", verb, "--name", "watcher-shop"]);
    if (!existsSync(file)) throw new Error(`${verb} left no lease`);
    return elapsed;
  };
  const claimFree = (): number => {
    rmSync(file, { force: true });
    return time("lease-claim");
  };
  return [
    await againstNode(box, "lease-claim", LIMIT, claimFree),
    await againstNode(box, "lease-heartbeat", LIMIT, () => time("lease-heartbeat")),
  ];
};
