import { type Outcome, readInput, report } from "@watchbill/shared/cli";
import { isJsonObject, parseJson } from "@watchbill/shared/json";
import { oneLine } from "@watchbill/shared/text";
import { validate } from "@watchbill/shared/validate";
import * as z from "zod/mini";
import { callExit } from "../exits.ts";
import { openTracker } from "../open.ts";
import type { ReportOptions } from "../options.ts";
import type { WalkSummary } from "../report/compose.ts";
import { type DailyReport, dailyReport } from "../report/daily.ts";

const walkShape = z.object({
  taken: z.array(z.object({ key: z.string(), title: z.string() })),
  candidates: z.array(z.unknown()),
  skipped: z.array(z.object({ row: z.string() })),
});

export async function run(options: ReportOptions): Promise<Outcome> {
  const walk = options.walk === undefined ? undefined : await readWalk(options.walk);
  const daily = await dailyReport(await openTracker(options), options, walk, Date.now());
  return { output: report(daily, () => render(daily)), exitCode: callExit(daily.call) };
}

/** The output of `walk`, or of `route`, which has a walk only if its wake called for one. */
async function readWalk(path: string): Promise<WalkSummary | undefined> {
  const value = parseJson(await readInput(path), "the --walk input");
  const walk = isJsonObject(value) && "wake" in value ? value.walk : value;
  return validate(z.optional(walkShape), walk, "the --walk input");
}

function render({ text, posted, issue }: DailyReport): string {
  if (text === undefined) return oneLine(`Today's report is already on ${issue}.`);
  return posted ? `${text}\n\n${oneLine(`Posted on ${issue}.`)}` : text;
}
