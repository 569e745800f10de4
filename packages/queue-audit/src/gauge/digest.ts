import { canonicalPath } from "@watchbill/shared/files";
import { oneLine } from "@watchbill/shared/text";
import type { Gauge, GaugeChain, GaugeRoot, Scalar } from "./fetch.ts";

export interface Entry {
  line: string;
  /** What a later reading knows each of the line's findings by. Empty if the line is only a note. */
  findings: string[];
}

/** For one project root, or else for all. */
export function digestGauge({ INVARIANTS: roster }: Gauge, filter: string | undefined): Entry[] {
  if (filter === undefined) return roster.flatMap(digestRoot);
  const matching = roster.filter(({ root }) => canonicalPath(root) === canonicalPath(filter));
  return matching.length > 0 ? matching.flatMap(digestRoot) : [absentRoot(filter, roster)];
}

function digestRoot(record: GaugeRoot): Entry[] {
  const { root } = record;
  const where = `${show(record.project)} (${root})`;
  if (record.status === "blind")
    return [entry(`FINDING blind ${where}: ${show(record.error)}`, `blind ${root}`)];

  const { unledgered_count: count, violations } = record.terminal_tier;
  const tasks = violations
    .filter(({ ledgered }) => !ledgered)
    .map(({ tag, task_id }) => `${show(tag)}#${show(task_id)}`);
  const identities = (tasks.length > 0 ? tasks : ["unlisted"]).map((task) => `terminal ${root} ${task}`);
  const terminal = entry(`FINDING terminal ${where} unledgered=${count}: ${tasks.join(" ")}`, ...identities);
  return [
    ...(count > 0 || tasks.length > 0 ? [terminal] : []),
    ...record.chains.flatMap((chain) => digestChain(chain, root, where)),
  ];
}

function digestChain(chain: GaugeChain, root: string, where: string): Entry[] {
  const { state, pending_escalation_ids: pins } = chain;
  if (state === "scheduled" || state === "ended") return [];
  const name = `${show(chain.tag)}/${show(chain.key)} link #${show(chain.link_id)}`;
  const link = `${where} ${name} ${show(chain.link_status)} at=${show(chain.at)}`;
  const identity = `chain-${state} ${root} ${name}`;
  if (state !== "paused") return [entry(`FINDING chain-${state} ${link}`, identity)];
  const line = `paused ${link} pinned_by=${pins ? `[${pins.map((id) => `'${id}'`).join(", ")}]` : "None"}`;
  // With no pending escalation behind it, nothing will ever wake a paused chain.
  return [pins?.length === 0 ? entry(line, identity) : entry(line)];
}

function absentRoot(filter: string, roster: readonly GaugeRoot[]): Entry {
  const roots = roster.map(({ root }) => root).join(" ");
  return entry(`FINDING absent ${filter}: no record in roster (roots: ${roots})`, `absent ${filter}`);
}

/** Notes, and the lines with a finding that the earlier reading did not have. */
export function unseen(entries: readonly Entry[], earlier: ReadonlySet<string>): Entry[] {
  return entries.filter(({ findings }) => findings.length === 0 || findings.some((id) => !earlier.has(id)));
}

function entry(line: string, ...findings: string[]): Entry {
  return { line: oneLine(line), findings };
}

// Prompts match on these lines, so a missing value keeps the spelling that they know.
function show(value: Scalar): string {
  return String(value ?? "None");
}
