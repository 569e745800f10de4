import { releaseLease } from "@watchbill/lease-cli";
import { jsonLine, type Outcome, warn } from "@watchbill/shared/cli";
import { codeOf } from "@watchbill/shared/errors";
import { openLeases } from "@watchbill/storage/leases";
import { readNotes } from "../memory/handover/notes.ts";
import { writeHandover } from "../memory/handover/write.ts";
import { readWatch, warnOfShortfalls } from "../memory/watch.ts";
import { reap } from "../shift/checks.ts";
import { openShift, readState, requireLease, type ShiftOptions } from "../shift/shift.ts";
import { unhandledFindings } from "../shift/state.ts";

export async function run(options: ShiftOptions & { reason: string; note?: string[] }): Promise<Outcome> {
  const given = await readNotes(undefined, options.note ?? []);
  const shift = await openShift(options).catch(async (error: unknown) => {
    // An interrupted stop may have released the lease without syncing that.
    if (codeOf(error) === "lease_lost") await (await openLeases()).sync();
    throw error;
  });
  const { reaped, findings: faults } = await reap(shift);
  for (const { text } of faults) warn(text);

  const watch = await readWatch(shift.context, shift.queue);
  warnOfShortfalls(watch);
  const findings = unhandledFindings(await readState(shift));
  const notes = [
    ...given,
    ...findings.map(({ id, text }) => ({ section: "untriaged" as const, text: `${id}: ${text}` })),
  ];
  // The handover comes first, so that a successor who finds the lease free finds it complete.
  const written = await writeHandover(watch, notes, {
    reason: options.reason,
    lease: await requireLease(shift),
  });
  const { result } = await releaseLease(shift.leases, shift.holder);
  return { output: jsonLine({ ...written, reaped, released: result === "applied" }) };
}
