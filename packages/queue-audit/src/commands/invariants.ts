import { lines, type Outcome, readInput, warn } from "@watchbill/shared/cli";
import { EXIT, messageOf } from "@watchbill/shared/errors";
import { parseJson } from "@watchbill/shared/json";
import { oneLine } from "@watchbill/shared/text";
import { validate } from "@watchbill/shared/validate";
import * as z from "zod/mini";
import { digestGauge, unseen } from "../gauge/digest.ts";
import { checkGaugeUrl, fetchGauge, type Gauge } from "../gauge/fetch.ts";

interface Options {
  url: string;
  timeout: number;
  previous?: string;
}

// A reading that failed has no findings, so everything after it is new.
const readingSchema = z.object({ findings: z._default(z.array(z.string()), []) });

export async function run({ url, timeout, previous }: Options, root: string | undefined): Promise<Outcome> {
  checkGaugeUrl("--url", url);
  const earlier = previous === undefined ? [] : await readFindings(previous);
  let gauge: Gauge;
  try {
    gauge = await fetchGauge(url, timeout);
  } catch (cause) {
    const error = `GAUGE UNREADABLE: ${oneLine(messageOf(cause))}`;
    return { output: lines([error], { error, code: "gauge_unreadable" }), exitCode: EXIT.failed };
  }
  if (gauge.INVARIANTS.length === 0) warn("the gauge lists no project, so it has measured nothing");
  const entries = digestGauge(gauge, root);
  const findings = entries.flatMap((entry) => entry.findings);
  const shown = unseen(entries, new Set(earlier)).map(({ line }) => line);
  const { served_at } = gauge;
  return {
    output: lines([oneLine(`served_at ${served_at}`), ...shown], { served_at, lines: shown, findings }),
  };
}

async function readFindings(path: string): Promise<string[]> {
  return validate(readingSchema, parseJson(await readInput(path), path), path).findings;
}
