// A reap under the wrong project name closes nothing and looks just like a quiet day.
import { compareText } from "@watchbill/shared/text";
import type { StoredDecision } from "@watchbill/storage";
import type { Registry } from "./registry.ts";

/** For a name that the operator chose not to make an alias, though its decisions go by another. */
export function declinedAlias(project: string, { settings, spell }: Registry): string | undefined {
  const declined = Object.entries(settings.declined_project_aliases ?? {});
  const filedAs = declined.find(([name]) => spell.project(name) === project)?.[1];
  return (
    filedAs &&
    `an alias for project ${project} was DECLINED, and its decisions are filed under ${filedAs}: pass --project ${filedAs}`
  );
}

/** For a project that has no decision in any state. It lists those that have, largest first. */
export function noMatches(
  project: string,
  all: readonly StoredDecision[],
  { spell }: Registry,
): string | undefined {
  const counts = new Map<string, number>();
  for (const { decision } of all) {
    const name = spell.project(decision.project);
    counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  if (counts.has(project)) return undefined;
  const others = [...counts]
    .sort(([leftName, left], [rightName, right]) => right - left || compareText(leftName, rightName))
    .map(([name, count]) => `${name}=${count}`);
  return `project ${project} has ZERO decisions in any state; on record: ${others.join(", ") || "none"}`;
}
