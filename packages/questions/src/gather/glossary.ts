import { indexBy } from "@watchbill/shared/index-by";
import { DEFAULT_TAG, openTasksDbIfPresent } from "@watchbill/shared/tasks-db";
import { ellipsize, oneLine } from "@watchbill/shared/text";
import type { Context } from "@watchbill/storage";
import type { Item, Question, Sitting } from "../model.ts";
import { citedEscalations } from "../rules/citations.ts";

/** What an id that an item cites is about, in a few words, or why that is not known. */
export type Glossary = (item: Question, kind: "escalation" | "task", id: string) => string;

type Lookup = (id: string) => string;

const GLOSS_LENGTH = 120;

/** Reads only the queues and task stores that something cites. */
export async function readGlossary(context: Context, sitting: Sitting): Promise<Glossary> {
  const items = [...sitting.numbered, ...sitting.standing, ...sitting.closeable];
  const byQueue = indexBy(items, ({ queueDir }) => (queueDir === null ? [] : [queueDir]));
  const byRoot = indexBy(items, ({ projectRoot, preparation }) =>
    projectRoot !== null && preparation?.cites.tasks.length ? [projectRoot] : [],
  );
  const lookups = new Map<string, Lookup>();
  await Promise.all([
    ...[...byQueue].map(async ([id, citing]) =>
      lookups.set(`escalation ${id}`, await readSummaries(context, id, citing.flatMap(citedBy))),
    ),
    ...[...byRoot.keys()].map(async (root) => lookups.set(`task ${root}`, await readTitles(root))),
  ]);
  return (item, kind, id) => {
    const lookup = lookups.get(`${kind} ${kind === "task" ? item.projectRoot : item.queueDir}`);
    const missing = kind === "task" ? "no readable task store" : "the item has no queue";
    return ellipsize(oneLine(lookup?.(id) ?? `no gloss: ${missing}`), GLOSS_LENGTH);
  };
}

async function readSummaries({ storage }: Context, queueId: string, ids: readonly string[]): Promise<Lookup> {
  const reading = ids.length > 0 && (await storage.queues.at(queueId)).getMany(new Set(ids));
  const found = reading ? await reading.catch(() => undefined) : undefined;
  return (id) =>
    found?.records.get(id)?.summary ??
    `no gloss: ${found?.unreadable.has(id) === false ? "not in this queue" : "unreadable"}`;
}

async function readTitles(projectRoot: string): Promise<Lookup> {
  // The ownership probes have named a store that is broken.
  const tasks = await openTasksDbIfPresent(projectRoot)
    .then((store) => store?.list(DEFAULT_TAG))
    .catch(() => undefined);
  return (id) => {
    const task = tasks?.find((one) => one.id === id);
    return task
      ? `${task.title}, ${task.status}`
      : `no gloss: ${tasks ? "no such task" : "no readable task store"}`;
  };
}

function citedBy(item: Item): string[] {
  const { summary, detail, options, preparation, probes, ruledMembers, gates, hold } = item;
  const texts = [summary, detail];
  for (const { text } of options) texts.push(text);
  for (const { evidence } of probes) texts.push(evidence);
  for (const { evidence, note } of gates) texts.push(evidence, note);
  for (const { id, resolution } of ruledMembers) texts.push(id, resolution);
  if (preparation || hold) texts.push(JSON.stringify([preparation, hold]).replaceAll("\\n", " "));
  return texts.filter((text) => text.includes("esc-")).flatMap(citedEscalations);
}
