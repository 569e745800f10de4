import { resolve } from "node:path";
import { shellQuote } from "@watchbill/shared/text";
import type { Move } from "./checkouts.ts";
import type { Request } from "./request.ts";
import { type Attempt, backupRef, keepsOldTip } from "./swap.ts";

export interface Commit {
  sha: string;
  author: string;
  subject: string;
}

export interface Result {
  result: "rewound" | "reverted" | "dry_run" | "cas_failed" | "error";
  detail?: string;
  main_moved?: true;
  current_main?: string;
  backup_ref?: string;
  undo?: string;
  /** Where a revert has put main. */
  sha?: string;
  hint?: string;
  leaving?: Commit[];
}

export function resultOf({ move, moved, lostTo, faults }: Attempt, request: Request): Result {
  const undoable = moved && keepsOldTip(move);
  const undo = undoable ? { backup_ref: backupRef(move), undo: undoCommand(move, request) } : {};
  if (faults.length > 0)
    return { result: "error", detail: faults.join("; "), main_moved: moved || undefined, ...undo };
  if (!moved) return { result: "cas_failed", current_main: lostTo };
  return move.kind === "revert"
    ? { result: "reverted", sha: move.to, ...undo }
    : { result: "rewound", ...undo };
}

/** It names everything, so that it works from any folder. */
function undoCommand(move: Move, { projectRoot, config }: Request): string {
  return [
    ["recover-main", "--target-sha", backupRef(move), "--expected-main", move.to, "--allow-non-ancestor"],
    ["--main-branch", move.ref.slice("refs/heads/".length), "--project-root", projectRoot],
    config === undefined ? [] : ["--config", resolve(config)],
  ]
    .flat()
    .map(shellQuote)
    .join(" ");
}
