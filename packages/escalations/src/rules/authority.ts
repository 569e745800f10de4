// What a connection may do. It guards against an agent's mistakes, not against a program with file access.
import { WatchbillError } from "@watchbill/shared/errors";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import type { Ruling } from "./ruling.ts";

/** With neither field, a caller may do anything. */
export interface Authority {
  /** Replaces the name that the caller signs with. */
  identity?: string;
  /** The levels that it may resolve, as in `0,1`. */
  levels?: string;
}

const AUTO_WATCHER = "orchestrator-escalation-watcher-auto";
const HUMAN_ONLY_ROLE = "orchestrator-deterministic";
const HUMAN_ONLY_CATEGORIES = [
  "design_concern",
  "milestone_gate",
  "milestone_check_failed",
  "curator_adjudication_missing",
];
const QUOTED_EVIDENCE = /\bstatus\s*={1,2}\s*["'`]?(done|cancelled)\b/i;

export function parseLevels(levels: string | undefined): number[] | undefined {
  const items = levels?.split(",").map((item) => item.trim());
  if (items === undefined || items.every((item) => /^\d+$/.test(item))) return items?.map(Number);
  throw new WatchbillError(
    "bad_capability_header",
    `invalid levels ${JSON.stringify(levels)}: expected digits and commas, as in 0,1`,
  );
}

export function checkMayResolve({ identity, levels }: Authority, record: Escalation, ruling: Ruling): void {
  if (identity === AUTO_WATCHER && ruling.ruled_by_human) {
    throw new WatchbillError("ruled_by_human_forbidden", `${identity} may not say that a person ruled`);
  }
  const named = parseLevels(levels);
  const allowed =
    identity === AUTO_WATCHER ? [0, 1].filter((level) => named?.includes(level) ?? true) : named;
  if (allowed === undefined || allowed.includes(record.level)) return;
  if (identity === AUTO_WATCHER && allowed.includes(1) && isProvenMoot(record, ruling)) return;
  throw new WatchbillError(
    "level_forbidden",
    `${record.id} is at level ${record.level}, and this connection may resolve ${allowed.length > 0 ? `only level ${allowed.join(", ")}` : "none"}`,
  );
}

/** The one case in which the automatic watcher may close a person's question. */
function isProvenMoot(record: Escalation, { action, resolution }: Ruling): boolean {
  const humanOnly = record.agent_role === HUMAN_ONLY_ROLE || HUMAN_ONLY_CATEGORIES.includes(record.category);
  return record.level === 2 && action === "close_only" && !humanOnly && QUOTED_EVIDENCE.test(resolution);
}

export function checkMayPromote({ identity }: Authority): void {
  if (identity === undefined || identity === AUTO_WATCHER) return;
  throw new WatchbillError("level_forbidden", `the identity ${identity} may not promote to level 2`);
}
