import { type Outcome, report, type Terminal, warn } from "@watchbill/shared/cli";
import { formatAge } from "@watchbill/shared/time";
import { factsOf } from "../facts.ts";
import { listLeases } from "../listing.ts";
import { type Lease, stateOf } from "../staleness.ts";

export async function run(): Promise<Outcome> {
  const now = Date.now();
  const { leases, faults } = listLeases();
  for (const { name, error } of faults) warn(`cannot read the lease ${name}: ${error}`);
  const listed = [
    ...(await Promise.all(leases.map((lease) => factsOf(lease, now)))),
    ...faults.map(({ name, error }) => ({ name, state: "unreadable", error })),
  ];
  return { output: report(listed, (terminal) => draw(leases, now, terminal)) };
}

function draw(leases: readonly Lease[], now: number, { colour, table }: Terminal): string {
  if (leases.length === 0) return "No one holds a lease.";
  const colours = { held: colour.green, orphaned: colour.yellow, stale: colour.red };
  const rows = leases.map((lease) => {
    const state = stateOf(lease, now);
    return [
      lease.name,
      { text: state, colour: colours[state] },
      `${formatAge(now - lease.heartbeat)} ago`,
      `${lease.body?.pid ?? ""}`,
      lease.body?.session_slug ?? "(unreadable)",
    ];
  });
  return table(["Lease", "State", "Heartbeat", "Pid", "Holder"], rows);
}
