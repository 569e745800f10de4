import { hasName } from "@watchbill/github/shapes";
import { counted } from "@watchbill/shared/text";
import { DAY, formatAge } from "@watchbill/shared/time";
import type { Lineage } from "../family.ts";
import type { Facts, Issue } from "../issue.ts";
import type { TakeOptions } from "../options.ts";
import type { State } from "../state.ts";
import { pullRequestsOf } from "./pull-requests.ts";
import { parseScope, type Scope } from "./scope.ts";

const DESIGN_SETTLES_AFTER = 7 * DAY;

export interface Rules {
  label: string;
  records: State["records"];
  scope: Scope;
  skipAssigned: boolean;
  now: number;
}

export function rulesFor(label: string, { records }: State, options: TakeOptions, now: number): Rules {
  return {
    label,
    records,
    scope: parseScope(options.scope),
    skipAssigned: options.skipAssigned === true,
    now,
  };
}

/** Gives its evidence when the issue must be skipped. More facts can only make more checks hold. */
type Check = (facts: Facts, rules: Rules, lineage: Lineage) => string | false | undefined;

const TABLE = {
  status: ({ status }) => status !== "todo" && `its status is ${status}, not todo`,
  label: ({ labels }, { label }) => hasName(labels, label) && `it carries the ${label} label`,
  children: ({ children }) => children > 0 && `it has ${counted(children, "child", "children")}`,
  ancestor: (_facts, rules, { ancestors, cycle }) => {
    const owner = ancestors.find((ancestor) => ownsItsChildren(ancestor, rules));
    if (owner !== undefined) return `its ancestor ${owner.key} has been handed over`;
    return cycle && `its parents form a cycle: ${cycle.join(" > ")}`;
  },
  designing: ({ openDesign, designChange: change }, { now }) => {
    const isRecent = change !== undefined && now - change.at < DESIGN_SETTLES_AFTER;
    return openDesign ?? (isRecent && `${change.what} ${formatAge(now - change.at)} ago`);
  },
  "ran-before": ({ key, earlierRun }, { records }) =>
    records.has(key) ? `the state records it, in phase ${records.get(key)?.phase}` : earlierRun,
  claimed: ({ claim }) => claim?.evidence,
  routed: ({ route }) => route,
  "pull-request": (facts) => pullRequestsOf(facts).length > 0 && "a pull request is linked or named",
  assignee: ({ assignees }, { skipAssigned }) =>
    skipAssigned && assignees.length > 0 && `it is assigned to ${assignees.join(", ")}`,
  scope: ({ labels }, { scope }) => {
    if (scope.kind !== "labels") return scope.kind === "none" && "the scope allows nothing to be taken";
    const isInScope = scope.labels.some((label) => hasName(labels, label));
    return !isInScope && `it has none of the labels in scope: ${scope.labels.join(", ")}`;
  },
  "label-limit": ({ labelLimit }) => labelLimit,
} satisfies Record<string, Check>;

export type Row = keyof typeof TABLE;

export function ownsItsChildren({ key, labels }: Issue, { label, records }: Rules): boolean {
  return hasName(labels, label) || records.has(key);
}

/** The first row that holds on what is known so far. */
export function skipRow(
  facts: Facts,
  rules: Rules,
  lineage: Lineage = { ancestors: [] },
): { row: Row; evidence: string } | undefined {
  for (const [row, check] of Object.entries(TABLE) as [Row, Check][]) {
    const evidence = check(facts, rules, lineage);
    if (evidence) return { row, evidence };
  }
  return undefined;
}
