import { lines, type Outcome } from "@watchbill/shared/cli";
import { UsageError } from "@watchbill/shared/errors";
import {
  ADOPTION,
  type ClassCount,
  countShadowRulings,
  formatRate,
  isShadowStamped,
  type ShadowCount,
} from "@watchbill/shared/shadow-rulings";
import { DAY, type Window } from "@watchbill/shared/time";
import { openContext, type QueueOptions, skippingUnreadable } from "@watchbill/storage";

export async function run(options: QueueOptions & Partial<Window>): Promise<Outcome> {
  const { storage, now, warn } = await openContext();
  const { until = now(), since = until - 7 * DAY } = options;
  if (since > until) throw new UsageError("--since is later than --until");
  const queue = await storage.queues.locate(options);
  const stamped = skippingUnreadable(await queue.all(isShadowStamped), warn);
  const count = countShadowRulings(stamped, { since, until });
  return { output: lines(countLines(count), count) };
}

function countLines({ since, until, classes, resolver_tiers: tiers, ...counters }: ShadowCount): string[] {
  return [
    `shadow rulings from ${since} to ${until}`,
    ...(classes.length > 0 ? classes.flatMap(classLines) : ["no shadow rulings in window"]),
    pairs(counters),
    `resolver_tiers: ${pairs(tiers) || "none"}`,
  ];
}

function classLines(row: ClassCount): string[] {
  const { class: name, agreement_rate: rate, meets_threshold: _met, ...counts } = row;
  return [`${name}: ${formatRate(rate)}, ${standingOf(row)}`, `  ${pairs(counts)}`];
}

function standingOf({ meets_threshold: met, comparable }: ClassCount): string {
  if (met) return "meets the adoption threshold";
  const lack =
    comparable < ADOPTION.sample ? `${ADOPTION.sample} comparable rulings` : `${ADOPTION.percent}%`;
  return `below the adoption threshold (needs ${lack})`;
}

function pairs(counts: Readonly<Record<string, number>>): string {
  return Object.entries(counts)
    .map(([name, count]) => `${name}=${count}`)
    .join(" ");
}
