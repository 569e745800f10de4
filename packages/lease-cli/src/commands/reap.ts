import { lines, type Outcome, warn } from "@watchbill/shared/cli";
import { messageOf } from "@watchbill/shared/errors";
import { openLeases } from "@watchbill/storage/leases";
import { listLeases } from "../listing.ts";
import { isStale } from "../staleness.ts";

export async function run(): Promise<Outcome> {
  const reaped: string[] = [];
  try {
    const leases = await openLeases();
    const { records, unreadable } = await listLeases(leases);
    for (const { id, reason } of unreadable) warn(`cannot reap the lease ${id}: ${reason}`);
    const stale = records.filter(isStale);
    const removals = await Promise.allSettled(stale.map((lease) => leases.remove(lease)));
    for (const [index, { name }] of stale.entries()) {
      const removal = removals[index];
      if (removal?.status === "rejected") warn(`cannot reap the lease ${name}: ${messageOf(removal.reason)}`);
      else if (removal?.value) reaped.push(name);
    }
    await leases.sweep();
  } catch (error) {
    warn(`cannot sweep the leases: ${messageOf(error)}`);
  }
  return { output: lines([], { reaped }) };
}
