import { sandbox } from "@watchbill/testkit";
import { TaskStore } from "@watchbill/testkit/tasks-db";

export const NOW = "2026-03-01T10:00:00+00:00";
export const STATE = "data/escalations/b3-state.json";
export const CONFIG = "dark-factory-orchestrator.yaml";

/** A repository whose task 42 has a linked worktree and a proposal that passes, in a live store. */
export function project(files = {}) {
  const box = sandbox();
  box.repository({ "src/cart.ts": "cart\n", "notes.md": "notes\n", ...files });
  const worktree = box.path("../task-42");
  box.git(["worktree", "add", "--quiet", "-b", "task/42", worktree]);
  const sha = box.git(["rev-parse", "HEAD"]);
  const proposal = {
    proposal_text: "Rename the import.",
    block_reason: "Verify failed.",
    risk_label: "low",
    files_referenced: ["src/cart.ts"],
    investigated_at: "2026-03-01T09:00:00Z",
    head_sha: sha,
    main_sha: sha,
  };
  const store = new TaskStore(box.project);
  const propose = (changes = {}, task = {}) =>
    store.put([{ id: 42, metadata: { dry_run_proposals: [{}, { ...proposal, ...changes }] }, ...task }]);
  propose();
  const gate = (verb, args = [], options = {}) =>
    box.run("b3-gate", [verb, "--task-id", "42", "--now", NOW, ...args], options);
  const check = async (args = [], options = {}) =>
    (await gate("check", ["--worktree", worktree, ...args], options)).json;
  return { box, worktree, proposal, store, propose, gate, check };
}
