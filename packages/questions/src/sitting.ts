// The two ways to look at a sitting. Each call reads every store afresh.

import { openRegistry } from "@watchbill/decision-registry";
import { readEarlierAnswers } from "@watchbill/escalations/earlier";
import { isApproval } from "@watchbill/escalations/rules/prompts";
import { indexBy } from "@watchbill/shared/index-by";
import type { Ledger } from "@watchbill/shared/schemas/ledger";
import type { ItemKey } from "@watchbill/shared/schemas/preparation";
import type { Context } from "@watchbill/storage";
import { markBriefShown } from "./brief-due.ts";
import { readFinished } from "./gather/finished.ts";
import { gather, shortfallsOf } from "./gather/gather.ts";
import { withHolds } from "./gather/holds.ts";
import type { Gathered } from "./gather/model.ts";
import { type Audience, type Reader, recordReading, recordShowing, rewordedFor } from "./ledger/showings.ts";
import type { Item, NumberedQuestion, Sitting, Sources, StandingItem } from "./model.ts";
import { askerOf, openMembersOf } from "./rules/context.ts";
import { allHeld, evaluateGates, ruledMembers } from "./rules/gates.ts";
import { isInForce } from "./rules/standing.ts";

export interface Presentation {
  applyCloses?: boolean;
  /** The sitting goes into a file, which must not hold the commands of the clients' prompts. */
  forFile?: boolean;
  /** The keys of the only items to list, for a sitting that is not saved. */
  only?: readonly ItemKey[];
}

/** The sitting as someone is about to see it. Its numbers are saved, and can then be answered. */
export async function presentSitting(
  context: Context,
  sources: Sources,
  audience: Audience,
  presentation: Presentation = {},
): Promise<Sitting> {
  // An agent's host may read a shared ledger, but not save it.
  if (!(await context.storage.mayRule())) return peekSitting(context, sources, presentation);
  const { ledgers } = context.storage;
  const name = ledgers.locate(sources.ledger);
  return ledgers.write(name, async (save) => {
    const stored = await ledgers.read(name);
    const sitting = await readSitting(context, sources, stored, { ...presentation, save: true });
    const ledger = recordShowing(sitting.ledger, itemsOf(sitting), audience, sitting.generatedAt);
    if (audience !== "screen" || JSON.stringify(ledger) !== JSON.stringify(stored)) await save(ledger);
    if (typeof audience !== "string") {
      const spell = (name: string): string => openRegistry(context).spell.project(name);
      await markBriefShown(
        context,
        (queueId, project) =>
          sitting.queuesScanned.includes(queueId) && spell(sources.project ?? project) === spell(project),
      );
    }
    return { ...sitting, ledger };
  });
}

/** Call it once a reader has been given the sitting. Until then, a new wording does not count as seen. */
export async function confirmReading(context: Context, sitting: Sitting, reader: Reader): Promise<void> {
  const items = itemsOf(sitting);
  if (rewordedFor(sitting.ledger, items, reader).length === 0 || !(await context.storage.mayRule())) return;
  const { ledgers } = context.storage;
  await ledgers.write(sitting.ledgerPath, async (save) => {
    const stored = await ledgers.read(sitting.ledgerPath);
    if (stored?.sitting_id === sitting.ledger.sitting_id) await save(recordReading(stored, items, reader));
  });
}

function itemsOf({ numbered, standing, closeable }: Sitting): Item[] {
  return [...numbered, ...standing, ...closeable];
}

/** The sitting, with nothing saved. An item that no brief has shown has only a provisional number. */
export async function peekSitting(
  context: Context,
  sources: Sources,
  presentation?: Presentation,
): Promise<Sitting> {
  const { ledgers } = context.storage;
  const stored = await ledgers.read(ledgers.locate(sources.ledger));
  const sitting = await readSitting(context, sources, stored, presentation);
  const saved = new Set(stored?.entries.map(({ number }) => number));
  const unsaved = itemsOf(sitting).flatMap(({ number }) => (saved.has(number) ? [] : number));
  return { ...sitting, unsaved: new Set(unsaved) };
}

export async function readSitting(
  context: Context,
  sources: Sources,
  stored: Ledger | undefined,
  { applyCloses = false, forFile = false, save = false, only }: Presentation & { save?: boolean } = {},
): Promise<Sitting> {
  const { queues: allQueues, ledgers, preparations } = context.storage;
  const gathered = await gather(context, { ...sources, upgrade: save }, stored, only);
  const { ledger, queues, projects, registry } = gathered;
  const names = [...projects.map(({ name }) => name), ...ledger.entries.map(({ project }) => project)];
  if (sources.project !== undefined && !names.some(gathered.isWanted)) {
    context.warn(`no known project is called ${registry.spell.project(sources.project)}`);
  }
  const asking = new Set([...gathered.questions.values()].map(({ queueDir }) => queueDir));
  const withHistory = [...queues.values()].filter(
    ({ queue }) => asking.has(queue.id) && queue.kind !== "prompts",
  );
  const [questions, { undone, done, lost }, earlierAnswers] = await Promise.all([
    withHolds(context, sources, gathered, ledger.entries, { explain: true }),
    readFinished(context, gathered),
    Promise.all(
      withHistory.map(
        async ({ queue, pending }) =>
          [queue.id, await readEarlierAnswers(context, queue, { save, pending })] as const,
      ),
    ).then((finders) => new Map(finders)),
  ]);

  const items = questions.map((question): Item => {
    const earlier = earlierAnswers.get(question.queueDir ?? "")?.(question.summary);
    const asker = question.ask && askerOf(question.ask, gathered.now);
    const isPrivate = isApproval(question.prompt) && (forFile || context.caller.session !== null);
    const item = Object.assign(question, bucketOf(question, gathered, applyCloses), {
      asker,
      earlier,
      openMembers: openMembersOf(question, queues.get(question.queueDir ?? "")),
      sameAs: [],
    });
    return isPrivate ? { ...item, ...WITHHELD } : item;
  });
  const numbered = items.filter(({ bucket }) => bucket === "live" || bucket === "report_only");
  linkSameQuestions(numbered);

  const ofQueues = [...queues.values()].flatMap(({ unreadable }) =>
    shortfallsOf("escalation_queue", unreadable),
  );
  const stores = sources.preparation
    ? [sources.preparation]
    : projects.map(({ root }) => preparations.locate(root));
  return {
    generatedAt: gathered.now,
    numbered,
    standing: items.filter((item): item is StandingItem => item.bucket === "standing"),
    closeable: items.filter(({ bucket }) => bucket === "closeable"),
    undone,
    done,
    awaitingClose: gathered.awaitingClose,
    shortfalls: [
      ...ofQueues,
      ...gathered.shortfalls,
      ...lost.filter(({ path }) => !gathered.shortfalls.some((named) => named.path === path)),
    ],
    queuesScanned: [...queues.values()].flatMap(({ queue }) => (queue.kind === "prompts" ? [] : queue.id)),
    topics: [
      allQueues.topic,
      registry.decisions.topic,
      ...[...queues.values()].map(({ queue }) => queue.topic),
      ...[...new Set(stores)].map((name) => preparations.topic(name)),
    ],
    projects,
    lastPreparedAt: gathered.lastPreparedAt,
    ledger,
    ledgerPath: ledgers.locate(sources.ledger),
  };
}

// Commands hold secrets, and nothing may be allowed beside a command that is not shown.
const WITHHELD = {
  detail: "Run `watchbill sit` in a terminal of your own to see and answer this.",
  options: [],
};

function bucketOf(
  { key, id, escalationId, queueDir, record, preparation, hold, answer }: NumberedQuestion,
  { queues }: Gathered,
  applyCloses: boolean,
): Pick<Item, "bucket" | "gates" | "ruledMembers"> {
  const index = queues.get(queueDir ?? "");
  const own = key[0] === "esc" && record && index ? { record, index } : undefined;
  const ruled = ruledMembers(own);
  const seemsRuled = preparation?.gate_facts.ruling.held === true || ruled.length > 0;
  const gates = seemsRuled ? evaluateGates(escalationId ?? id, preparation?.gate_facts, own) : [];
  const isCloseable = applyCloses && allHeld(gates) && answer === undefined;
  const open = isCloseable ? "closeable" : seemsRuled ? "report_only" : "live";
  return { bucket: hold && isInForce(hold) ? "standing" : open, gates, ruledMembers: ruled };
}

/** The same words mean something else in another project, or about another task. */
function linkSameQuestions(items: readonly Item[]): void {
  const groups = indexBy(items, ({ asker, prompt, queueDir, taskId, multi, digest }) =>
    asker && !isApproval(prompt) ? [JSON.stringify([queueDir, taskId, multi, digest])] : [],
  );
  for (const group of groups.values()) {
    for (const item of group)
      item.sameAs = group.flatMap(({ number }) => (number === item.number ? [] : number));
  }
}
