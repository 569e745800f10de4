// Nothing on GitHub says which roots have a slot. They get one in the order in which they came to need
// it, so that a latecomer never displaces one that a launcher has started.
import type { Repository } from "@watchbill/github/repository";
import { sameName, type TimelineEvent } from "@watchbill/github/shapes";
import { parseTimestamp } from "@watchbill/shared/time";
import type { Issue } from "../issue.ts";
import type { State } from "../state.ts";
import { splitKey } from "./keys.ts";
import { STOPPED, statusIn } from "./rows.ts";

export async function allotSlots(
  repo: Repository,
  label: string,
  roots: readonly Issue[],
  cap: number,
): Promise<Pick<State, "active" | "waiting" | "trees">> {
  const having = (wanted: string): Issue[] => roots.filter(({ status }) => status === wanted);
  const unstarted = [...having("unset"), ...having("todo")];
  const started = roots.filter((root) => !unstarted.includes(root));
  const queue = roots.length > cap ? await byArrival(repo, label, unstarted) : unstarted;
  const trees = [...started, ...queue].map(({ key }) => key);
  const admitted = Math.max(cap, started.length);
  return { active: trees.slice(0, admitted), waiting: trees.slice(admitted), trees };
}

async function byArrival(repo: Repository, handOver: string, roots: readonly Issue[]): Promise<Issue[]> {
  const isArrival = ({ event, label = "" }: TimelineEvent): boolean =>
    event === "reopened" ||
    (event === "labeled" && sameName(label, handOver)) ||
    (event === "unlabeled" && STOPPED.includes(statusIn(label) ?? ""));
  const arrivals: { root: Issue; at: number; id: number }[] = [];
  for (const root of roots) {
    const last = (await repo.timeline(splitKey(root.key).number)).findLast(isArrival);
    arrivals.push({ root, at: parseTimestamp(last?.created_at) ?? 0, id: last?.id ?? 0 });
  }
  // Times are in whole seconds, and ids order the events within one.
  return arrivals.sort((left, right) => left.at - right.at || left.id - right.id).map(({ root }) => root);
}
