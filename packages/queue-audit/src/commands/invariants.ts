import { lines, type Outcome, readInput, warn } from "@watchbill/shared/cli";
import { EXIT, messageOf, UsageError } from "@watchbill/shared/errors";
import { canonicalPath } from "@watchbill/shared/files";
import { parseJson } from "@watchbill/shared/json";
import { oneLine } from "@watchbill/shared/text";
import { validate } from "@watchbill/shared/validate";
import * as z from "zod/mini";
import { absentRoot, digestRoot, type Entry, unseen } from "../gauge/digest.ts";
import { fetchGauge, type Gauge } from "../gauge/fetch.ts";

interface Options {
  url: string;
  timeout: number;
  previous?: string;
}

// A reading that failed has no findings, so everything after it is new.
const readingSchema = z.object({ findings: z._default(z.array(z.string()), []) });

export async function run({ url, timeout, previous }: Options, root: string | undefined): Promise<Outcome> {
  checkUrl(url);
  const earlier = previous === undefined ? [] : await readFindings(previous);
  let gauge: Gauge;
  try {
    gauge = await fetchGauge(url, timeout);
  } catch (cause) {
    const error = `GAUGE UNREADABLE: ${oneLine(messageOf(cause))}`;
    return { output: lines([error], { error, code: "gauge_unreadable" }), exitCode: EXIT.failed };
  }
  if (gauge.INVARIANTS.length === 0) warn("the gauge lists no project, so it has measured nothing");
  const entries = digest(gauge, root);
  const findings = entries.flatMap((entry) => entry.findings);
  const shown = unseen(entries, new Set(earlier)).map(({ line }) => line);
  const { served_at } = gauge;
  return {
    output: lines([oneLine(`served_at ${served_at}`), ...shown], { served_at, lines: shown, findings }),
  };
}

/** Never repeats the address, which may hold a password. `fetch` would, in refusing it. */
function checkUrl(text: string): void {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url === undefined || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new UsageError("--url must be an http:// or https:// address with no user or password in it");
  }
}

function digest({ INVARIANTS: roster }: Gauge, filter: string | undefined): Entry[] {
  if (filter === undefined) return roster.flatMap(digestRoot);
  const matching = roster.filter(({ root }) => canonicalPath(root) === canonicalPath(filter));
  return matching.length > 0 ? matching.flatMap(digestRoot) : [absentRoot(filter, roster)];
}

async function readFindings(path: string): Promise<string[]> {
  return validate(readingSchema, parseJson(await readInput(path), path), path).findings;
}
