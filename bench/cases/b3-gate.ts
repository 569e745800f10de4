import { execFileSync } from "node:child_process";
import type { Sandbox } from "@watchbill/testkit/sandbox";
import { TaskStore } from "@watchbill/testkit/tasks-db";
import { againstNode, type Case, type Figure, timeCommand } from "../measure.ts";

const TASKS = 5000;

/** The longest path: a config to load, a live database, and a main that has moved outside the footprint. */
export const measure: Case = async (box: Sandbox): Promise<Figure[]> => {
  box.repository(
    Object.fromEntries(Array.from({ length: 500 }, (_, n) => [`src/${n % 20}/${n}.ts`, `${n}`])),
  );
  const sha = box.git(["rev-parse", "HEAD"]);
  box.git(["worktree", "add", "--quiet", "-b", "task", "../task"]);
  box.commit({ "src/1/1.ts": "changed" });
  box.write({ "dark-factory-orchestrator.yaml": "unblock_auto:\n  b3_merge_cap_per_24h: 6\n" });
  const proposal = {
    proposal_text: "Rename the import. ".repeat(50),
    risk_label: "low",
    files_referenced: ["src/0/0.ts"],
    investigated_at: "2020-01-01T00:00:00Z",
    head_sha: sha,
    main_sha: sha,
  };
  const task = { description: "Words. ".repeat(200), metadata: { dry_run_proposals: [proposal] } };
  const store = new TaskStore(
    box.project,
    Array.from({ length: TASKS }, (_, n) => ({ id: n + 1, ...task })),
  );
  store.checkpoint();

  const args = ["check", "--task-id", `${TASKS}`, "--worktree", "../task"];
  const answer = execFileSync("b3-gate", args, { cwd: box.project, env: box.env, encoding: "utf8" });
  // Any other verdict exits 0 too, and sooner.
  if (JSON.parse(answer).verdict !== "fresh") throw new Error(`the gate stopped early: ${answer}`);
  const figure = await againstNode(box, "b3-gate check, 5,000 tasks", 5, () =>
    timeCommand(box, ["b3-gate", ...args]),
  );
  store.connection.close();
  return [figure];
};
