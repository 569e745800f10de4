import { openRegistry } from "@watchbill/decision-registry";
import type { Sources } from "@watchbill/questions/model";
import { presentSitting } from "@watchbill/questions/sitting";
import { lines, type Outcome } from "@watchbill/shared/cli";
import { UsageError } from "@watchbill/shared/errors";
import { oneLine } from "@watchbill/shared/text";
import { DAY } from "@watchbill/shared/time";
import { openContext } from "@watchbill/storage";
import { composeReturnBrief } from "../return-brief/compose.ts";
import { beginNight, type Destinations, findDestinations, saveReturnBrief } from "../return-brief/store.ts";

const LONGEST_WINDOW = 36_500;

export async function run(options: Sources & Destinations & { windowDays: string }): Promise<Outcome> {
  const context = await openContext();
  const { now = context.now(), windowDays } = options;
  const days = Number(windowDays);
  if (!(days > 0 && days <= LONGEST_WINDOW)) {
    throw new UsageError(
      `--window-days must be above 0 and at most ${LONGEST_WINDOW}, not ${JSON.stringify(windowDays)}`,
    );
  }
  const { output, ledgerOut } = findDestinations(options, options.projectRoot);
  const faults = ledgerOut === undefined ? [] : await beginNight(context, ledgerOut, now);
  // Only a ledger of its own is read from this page alone.
  const sitting = await presentSitting(
    context,
    { ...options, ledger: ledgerOut, now },
    ledgerOut === undefined ? "screen" : "page",
    { forFile: true },
  );
  sitting.shortfalls.push(...faults);

  const window = { since: now - days * DAY, until: now };
  const { text, health } = await composeReturnBrief(
    context,
    sitting,
    window,
    openRegistry(context, options.decisionsRoot),
  );
  saveReturnBrief(output, text);

  const states = Object.entries(health).map(([slug, state]) => `${slug}=${state}`);
  const value = { path: output, ledger: sitting.ledgerPath, sections: health };
  return { output: lines([`wrote ${oneLine(output)}`, `done (${states.join(", ")})`], value) };
}
