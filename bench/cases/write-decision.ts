import { existsSync } from "node:fs";
import { join } from "node:path";
import { againstNode, type Case, timeCommand } from "../measure.ts";

export const measure: Case = async (box) => {
  const scope = ["--project", "shop", "--escalations-dir", box.project];
  let filed = 0;
  const fileOne = (): number => {
    const id = `esc-7-${++filed}`;
    const question = ["--id", id, "--escalation-id", id, "--text", "Ship it?", "--severity", "blocking"];
    const elapsed = timeCommand(box, ["decision-registry", "write-decision", ...question, ...scope]);
    // The verb exits 0 even when it files nothing, which would be fast.
    if (!existsSync(join(box.fleet, "decisions", `shop-${id}.json`))) throw new Error(`${id} was not filed`);
    return elapsed;
  };
  return [await againstNode(box, "write-decision", 1.9, fileOne)];
};
