import { resolve } from "node:path";
import { shellQuote } from "@watchbill/shared/text";
import type { Move } from "./checkouts.ts";
import type { Request } from "./request.ts";
import { type Attempt, backupRef } from "./swap.ts";

export interface Commit {
  sha: string;
  author: string;
  subject: string;
}

export interface Result {
  result: "rewound" | "dry_run" | "cas_failed" | "error";
  detail?: string;
  main_moved?: true;
  current_main?: string;
  backup_ref?: string;
  undo?: string;
  leaving?: Commit[];
}

export function resultOf({ move, moved, lostTo, faults }: Attempt, request: Request): Result {
  const undoable = moved && move.from !== move.to;
  const undo = undoable ? { backup_ref: backupRef(move), undo: undoCommand(move, request) } : {};
  if (faults.length > 0)
    return { result: "error", detail: faults.join("; "), main_moved: moved || undefined, ...undo };
  return moved ? { result: "rewound", ...undo } : { result: "cas_failed", current_main: lostTo };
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
