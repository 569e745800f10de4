export type ResolverTier =
  "human" | "cascade" | "auto-watcher" | "steward" | "reaper-sweep" | "unknown" | "other-auto";

/** What `resolved_by` starts with on a member that its cluster closed. The cluster's id follows. */
export const CASCADE_PREFIX = "l2-cascade:";

const NAMED_RESOLVERS = new Map<string, ResolverTier>([
  ["interactive", "human"],
  ["escalation-watcher", "human"],
  ["escalation-watcher-auto", "auto-watcher"],
  ["orchestrator-escalation-watcher-auto", "auto-watcher"],
  ["auto-dismissed", "reaper-sweep"],
  ["harness-orphan-reaper", "reaper-sweep"],
  ["harness-escalation-revalidation-sweep", "reaper-sweep"],
  ["orchestrator-starvation-watchdog", "reaper-sweep"],
]);

/** What kind of party closed a record, going by its `resolved_by`. */
export function resolverTier(resolvedBy: string | null | undefined): ResolverTier {
  if (resolvedBy === null || resolvedBy === undefined) return "unknown";
  if (resolvedBy.startsWith(CASCADE_PREFIX)) return "cascade";
  if (/^claude-task-.*-steward$/s.test(resolvedBy)) return "steward";
  return NAMED_RESOLVERS.get(resolvedBy) ?? "other-auto";
}
