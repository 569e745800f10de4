// Reads which of some records and decisions wait for a person now.

import { hasLiveWaiter } from "@watchbill/escalations/asking/sessions";
import { type EarlierAnswer, readEarlierAnswers } from "@watchbill/escalations/earlier";
import { QueueIndex } from "@watchbill/escalations/queue-index";
import { pinOf } from "@watchbill/shared/keep-open";
import type { Decision } from "@watchbill/shared/schemas/decision";
import { type Escalation, isClosed } from "@watchbill/shared/schemas/escalation";
import { type ItemKey, keyText, newestByKey } from "@watchbill/shared/schemas/preparation";
import type { Context, OpenRecords } from "@watchbill/storage";
import { type Notice, type NoticeSource, noticeOf } from "./notice.ts";

export interface Waiting {
  /** By the `keyText` asked for. A decision that only parks a waiting record gives that record's notice. */
  notices: Map<string, Notice>;
  /** The keys that could not be read, which count as neither waiting nor closed. */
  unknown: Set<string>;
}

export async function readWaiting(context: Context, keys: readonly ItemKey[]): Promise<Waiting> {
  const { storage, now } = context;
  const parked = keys.some(([kind]) => kind === "decision") ? await storage.decisions.open() : undefined;
  const decisions = new Map(parked?.records.map(({ decision }) => [decision.id, decision]));
  const queueIdOf = (key: ItemKey): string | undefined => {
    if (key[0] === "esc") return key[1];
    const decision = decisions.get(key[1]);
    return decision?.escalation_id ? storage.queues.normalId(decision.escalations_dir) : undefined;
  };
  const queueIds = [...new Set(keys.flatMap((key) => queueIdOf(key) || []))];
  const queues = await Promise.all(queueIds.map((id) => storage.queues.at(id)));
  // A decision may give the notice of the record that it parks.
  const recordKeys = keys.flatMap((key) => {
    const id = key[0] === "decision" && decisions.get(key[1])?.escalation_id;
    return id ? [["esc", queueIdOf(key) ?? "", id]] : [];
  });
  const roots = queues.flatMap(({ projectRoot }) => projectRoot ?? []);
  const [read, prepared] = await Promise.all([
    storage.queues.readOpen(queues),
    storage.preparations.read(roots, undefined, [...keys, ...recordKeys]),
  ]);
  const views = new Map(read.map((open, index) => [queueIds[index], new OpenQueue(open)]));
  const preparations = newestByKey(prepared.records);

  const waiting: Waiting = { notices: new Map(), unknown: new Set() };
  const add = async (key: ItemKey): Promise<void> => {
    const view = views.get(queueIdOf(key));
    const source = await (key[0] === "esc" ? view?.asked(key[2]) : askedIn(decisions.get(key[1]), view));
    if (source === undefined) {
      const faults = key[0] === "esc" ? view?.index.unreadable : parked?.unreadable;
      const storedAs = key[0] === "esc" ? key[2] : storage.decisions.keyOf(key[1]);
      if (faults?.some(({ id = storedAs }) => id === storedAs)) waiting.unknown.add(keyText(key));
      return;
    }
    const isPrompt = source.queue?.kind === "prompts";
    // Once its hook has gone, nobody could act on the answer to a client's prompt.
    if (isPrompt && !(source.ask && hasLiveWaiter(source.ask, now()))) return;
    const preparation = isPrompt ? undefined : preparations.get(keyText(source.key));
    // What is held open on purpose asks nothing of a person.
    if (preparation?.standing || (source.record && pinOf(source.record))) return;
    const { record } = source;
    const earlier = view && record && !isPrompt ? () => view.earlierAnswer(context, record) : undefined;
    waiting.notices.set(keyText(key), noticeOf({ ...source, preparation, earlier }));
  };
  await Promise.all(keys.map((key) => add(key).catch(() => waiting.unknown.add(keyText(key)))));
  return waiting;
}

async function askedIn(decision?: Decision, view?: OpenQueue): Promise<NoticeSource | undefined> {
  if (decision === undefined) return undefined;
  const own: NoticeSource = { key: ["decision", decision.id], decision };
  const record = await view?.index.queue.get(decision.escalation_id ?? "");
  if (view === undefined || record === undefined) return own;
  if (isClosed(record) || (record.summary === decision.text && view.index.isAskedByCluster(record.id)))
    return undefined;
  return (await view.asked(record.id)) ?? { ...(await view.sourceOf(record)), ...own };
}

class OpenQueue {
  readonly index: QueueIndex;
  readonly #asked: Map<string, Escalation>;
  #fetched: Promise<void> | undefined;
  #findEarlier: ReturnType<typeof readEarlierAnswers> | undefined;

  constructor(open: OpenRecords) {
    this.index = new QueueIndex(open);
    this.#asked = new Map(this.index.waitingForPerson().map((record) => [record.id, record]));
  }

  /** Undefined unless a person is asked this record itself. */
  async asked(id: string): Promise<NoticeSource | undefined> {
    const record = this.#asked.get(id);
    return record && this.sourceOf(record);
  }

  async sourceOf(record: Escalation): Promise<NoticeSource> {
    const { index } = this;
    const { queue, asks } = index;
    // All at once, since `fetch` does not look inside the pending clusters that it has already.
    this.#fetched ??= index.fetch(index.pending.flatMap(({ members }) => members));
    await this.#fetched;
    const members = index.membersOf(record);
    const ask = asks.get(record.id);
    const key: ItemKey = ["esc", queue.id, record.id];
    return { key, queue, record, members, index, ask: ask?.asked_at === record.timestamp ? ask : undefined };
  }

  async earlierAnswer(context: Context, { summary }: Escalation): Promise<EarlierAnswer | undefined> {
    this.#findEarlier ??= readEarlierAnswers(context, this.index.queue, {
      save: await context.storage.mayRule(),
    });
    return (await this.#findEarlier)(summary);
  }
}
