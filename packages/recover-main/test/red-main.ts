import { chmodSync, existsSync } from "node:fs";
import { sandbox } from "@watchbill/testkit";
import { expect } from "vitest";

export const CONFIG = "dark-factory-orchestrator.yaml";
export const BYPASS = {
  main_gate_bypass_command: "echo bypass >> ../log; touch .git/bypass",
  main_gate_bypass_clear_command: "echo clear >> ../log; rm .git/bypass",
};
export const MARK = {
  main_gate_mark_command: "echo mark >> ../log",
  main_gate_unmark_command: "echo unmark >> ../log",
};

/** A shell fragment that says it has been reached, then waits until it is killed or the test ends. */
export const HANG = "echo $$ > ../pid; mv ../pid ../hanging; while [ -e ../hanging ]; do sleep 0.05; done";

const REFUSE_BACKWARD_MOVES = `
[ "$1" = prepared ] && [ ! -e "$(git rev-parse --git-common-dir)/bypass" ] || exit 0
while read -r old new ref; do
  [ "$ref" != refs/heads/main ] || git merge-base --is-ancestor "$old" "$new" || { echo "no rewinds" >&2; exit 1; }
done`;

/** A repository whose last commit edits one file, adds one and deletes one. */
export function redMain(git = undefined) {
  const box = sandbox();
  box.repository({ "cart.ts": "good\n", "docs/old.md": "old\n", "notes.md": "notes\n" });
  const good = box.git(["rev-parse", "HEAD"]);
  box.git(["rm", "--quiet", "docs/old.md"]);
  const bad = box.commit({ "cart.ts": "bad\n", "added.ts": "" }, ".", "Break the cart");
  const configure = (settings) => box.write({ [CONFIG]: { git: settings } });
  const hook = (first = "") => {
    box.write({ ".git/hooks/reference-transaction": `#!/bin/sh\n${first}\n${REFUSE_BACKWARD_MOVES}\n` });
    chmodSync(box.path(".git/hooks/reference-transaction"), 0o755);
  };
  if (git !== undefined) configure(git);
  const move = ["--target-sha", good, "--expected-main", bad];
  return {
    box,
    good,
    bad,
    configure,
    hook,
    start: () => box.start("recover-main", move),
    recover: (args = [], options = {}) => box.run("recover-main", [...move, ...args], options),
    main: () => box.git(["rev-parse", "refs/heads/main"]),
    exists: (path) => existsSync(box.path(path)),
    log: () => (existsSync(box.path("../log")) ? box.read("../log").trim().split("\n") : []),
  };
}

export const error = (detail) => ({ result: "error", detail: expect.stringMatching(detail) });
