// What the queues' own records say about the window: how recommendations and shadow rulings fared.

import { readMarkers } from "@watchbill/questions/answers/markers";
import { shortfallsOf } from "@watchbill/questions/gather/gather";
import type { Shortfall } from "@watchbill/questions/model";
import { indexBy } from "@watchbill/shared/index-by";
import { inline } from "@watchbill/shared/markdown";
import { type Escalation, isPending } from "@watchbill/shared/schemas/escalation";
import { countShadowRulings, formatRate, isShadowStamped } from "@watchbill/shared/shadow-rulings";
import { isWithin, type Window } from "@watchbill/shared/time";
import type { Context, Queue } from "@watchbill/storage";
import { Section } from "./section.ts";

export interface QueueHistory {
  queue: Queue;
  /** Those that are pending, or were closed in the window. */
  records: Escalation[];
  shortfalls: Shortfall[];
}

export async function readHistory({ storage }: Context, dir: string, window: Window): Promise<QueueHistory> {
  const queue = await storage.queues.at(dir);
  const reading = new Section();
  const scan = await reading.attempt("escalation_queue", dir, () =>
    queue.all((record) => isPending(record) || isWithin(window, record.resolved_at)),
  );
  const unreadable = shortfallsOf("escalation_queue", scan?.unreadable ?? []);
  return { queue, records: scan?.records ?? [], shortfalls: [...reading.shortfalls, ...unreadable] };
}

function byProject(histories: readonly QueueHistory[]): [string, Escalation[]][] {
  const groups = indexBy(histories, ({ queue }) => [queue.projectRoot ?? queue.id]);
  return [...groups].map(([place, group]) => [
    inline(group[0]?.queue.project ?? place),
    group.flatMap(({ records }) => records),
  ]);
}

/** For each project, how often the operator took the recommended option. */
export function trialLines(histories: readonly QueueHistory[]): string[] {
  return byProject(histories).map(([project, records]) => {
    const agreements = records.filter((record) => !isPending(record)).map(agreementOf);
    const count = (agreement: Agreement): number => agreements.filter((one) => one === agreement).length;
    const apart = (["no-lean", "unanswered", "rejected"] as const).map(
      (agreement) => `${agreement} ${count(agreement)}`,
    );
    return `${project}: agreement ${count("agreed")}/${count("agreed") + count("disagreed")} (${apart.join(", ")})`;
  });
}

type Agreement = "agreed" | "disagreed" | "no-lean" | "unanswered" | "rejected" | "unmarked";

function agreementOf({ triage_note }: Escalation): Agreement {
  const { prepared, agreed } = readMarkers(triage_note);
  if (prepared === "rejected" || agreed === "rejected") return "rejected";
  if (agreed === undefined) return prepared === undefined ? "unmarked" : "unanswered";
  if (agreed.agreed === null) return "no-lean";
  return agreed.agreed ? "agreed" : "disagreed";
}

export function standingPolicy(histories: readonly QueueHistory[], window: Window): Section {
  const section = new Section();
  section.shortfalls.push(...histories.flatMap(({ shortfalls }) => shortfalls));
  for (const [project, records] of byProject(histories)) {
    if (!records.some(isShadowStamped)) continue;
    const count = countShadowRulings(records, window);
    section.list(project, [
      ...count.classes.map(
        (row) =>
          `${row.class}: ${row.agreed} of ${row.comparable} agreed (${formatRate(row.agreement_rate)}), ` +
          `${row.not_comparable} not comparable, ${row.non_human_resolver} not closed by a person`,
      ),
      `left out: ${count.gated_stamps} gated, ${count.self_resolved} self-resolved, ` +
        `${count.rejected_stamps} rejected, ${count.unresolved_lifetime} still pending`,
    ]);
  }
  return section;
}
