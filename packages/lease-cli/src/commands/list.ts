import { type Outcome, report, type Terminal, warn } from "@watchbill/shared/cli";
import { formatAge } from "@watchbill/shared/time";
import { openLeases } from "@watchbill/storage/leases";
import { factsOf } from "../facts.ts";
import { listLeases } from "../listing.ts";
import { type Lease, stateOf } from "../staleness.ts";

export async function run(): Promise<Outcome> {
  const { records: leases, unreadable: faults } = await listLeases(await openLeases());
  for (const { id: name, reason: error } of faults) warn(`cannot read the lease ${name}: ${error}`);
  const listed = [
    ...(await Promise.all(leases.map((lease) => factsOf(lease)))),
    ...faults.map(({ id: name, reason: error }) => ({ name, state: "unreadable", error })),
  ];
  return { output: report(listed, (terminal) => draw(leases, terminal)) };
}

function draw(leases: readonly Lease[], { colour, table }: Terminal): string {
  if (leases.length === 0) return "No one holds a lease.";
  const colours = { held: colour.green, orphaned: colour.yellow, stale: colour.red };
  const rows = leases.map((lease) => {
    const state = stateOf(lease);
    return [
      lease.name,
      { text: state, colour: colours[state] },
      `${formatAge(lease.age)} ago`,
      `${lease.body?.pid ?? ""}`,
      lease.body?.session_slug ?? "(unreadable)",
    ];
  });
  return table(["Lease", "State", "Heartbeat", "Pid", "Holder"], rows);
}
