import { catchUpWithPhone } from "@watchbill/phone/listening";
import type { Sitting, Sources } from "@watchbill/questions/model";
import { confirmReading, peekSitting, presentSitting } from "@watchbill/questions/sitting";
import {
  isDiscarded,
  isTerminal,
  jsonLine,
  lines,
  type Outcome,
  type Output,
  report,
  warn,
} from "@watchbill/shared/cli";
import { resumeOptimizing, skipOptimizing } from "@watchbill/shared/cli/optimizer";
import { type Context, openContext } from "@watchbill/storage";
import { briefOf } from "../brief/prose.ts";
import { briefLines } from "../brief/text.ts";
import { isConfined } from "../confinement.ts";
import { readerOf } from "../reader.ts";

interface Options extends Sources {
  applyCloses?: boolean;
  peek?: boolean;
  multiSitting?: boolean;
  docketJson?: boolean;
  json?: boolean;
  /** The binary that the hints name. */
  program?: string;
  /** Gives the one line to print in place of a brief in which nothing waits. */
  whenEmpty?: () => string;
}

export async function run(options: Options): Promise<Outcome> {
  const context = await openContext();
  const presentation = { applyCloses: options.applyCloses };
  const reader = readerOf(context, options.json || options.docketJson);
  const isPeek = options.peek || isConfined();
  if (!isPeek) await catchUpWithPhone(context);
  skipOptimizing();
  const sitting = await (isPeek
    ? peekSitting(context, options, presentation)
    : presentSitting(context, options, reader, presentation));
  for (const { reason } of sitting.shortfalls) warn(`left out of the brief: ${reason}`);
  const isRead = !isPeek && !isDiscarded("stdout");
  return {
    output: await describe(context, sitting, options),
    afterwards: (delivered) => (delivered && isRead ? confirmReading(context, sitting, reader) : undefined),
  };
}

async function describe(context: Context, sitting: Sitting, options: Options): Promise<Output> {
  if (options.json || options.docketJson) {
    const { briefJson, docketJson } = await import("../brief/json.ts");
    return jsonLine(options.json ? briefJson(sitting, options) : docketJson(sitting));
  }
  const { numbered, standing, undone, awaitingClose, shortfalls } = sitting;
  const isEmpty = [numbered, standing, undone, awaitingClose, shortfalls].every(({ length }) => length === 0);
  if (isEmpty && options.whenEmpty) return lines([options.whenEmpty()], null);
  const brief = await briefOf(context, sitting);
  if (!isTerminal("stdout")) return lines(briefLines(brief, options), null);
  resumeOptimizing();
  const { screenBrief } = await import("../brief/screen.ts");
  return report(null, (terminal) => screenBrief(brief, options, terminal));
}
