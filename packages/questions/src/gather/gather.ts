// Reads what is open, and numbers it. Nothing is written, and a store that fails becomes a shortfall.

import { basename } from "node:path";
import { isRealQueue, openRegistry } from "@watchbill/decision-registry";
import { hasLiveWaiter } from "@watchbill/escalations/asking/sessions";
import { QueueIndex } from "@watchbill/escalations/queue-index";
import { NO_TASK } from "@watchbill/escalations/rules/filing";
import { promptKindOf } from "@watchbill/escalations/rules/prompts";
import { recommendedLabel, wordingOf } from "@watchbill/escalations/wording";
import { sha256 } from "@watchbill/shared/digest";
import { indexBy } from "@watchbill/shared/index-by";
import type { Decision } from "@watchbill/shared/schemas/decision";
import { type Escalation, isClosed } from "@watchbill/shared/schemas/escalation";
import type { Ledger } from "@watchbill/shared/schemas/ledger";
import { type ItemKey, keyText, newestByKey } from "@watchbill/shared/schemas/preparation";
import { parseTimestamp } from "@watchbill/shared/time";
import type { Context, Prepared, Unreadable } from "@watchbill/storage";
import { currentLedger, numberQuestions, queueOf } from "../ledger/numbering.ts";
import type { Project, Question, Shortfall, Sources } from "../model.ts";
import type { Gathered, Listing, Stores } from "./model.ts";

type Key = readonly string[];

interface Origin {
  key: ItemKey;
  index: QueueIndex | undefined;
  /** The question's own record, or the one that its decision is linked to. */
  record: Escalation | undefined;
  decision: Decision | undefined;
}

/** With `only`, just those items are listed and their queues read, and the ledger's others stay as they are. */
export async function gather(
  context: Context,
  sources: Sources & { upgrade?: boolean },
  stored: Ledger | undefined,
  only?: readonly Key[],
): Promise<Gathered> {
  const now = sources.now ?? context.now();
  const before = currentLedger(stored, sources, now);
  const stores = await readStores(context, sources, { now, ledger: before, only });
  const listing = listQuestions(stores);
  const numbered = await numberQuestions(context, sources, before, stores, listing);
  return {
    ...stores,
    ...numbered,
    awaitingClose: listing.awaitingClose.filter(({ project }) => stores.isWanted(project)),
  };
}

async function readStores(
  context: Context,
  sources: Sources & { upgrade?: boolean },
  { now, ledger, only }: { now: number; ledger: Ledger; only?: readonly Key[] },
): Promise<Stores> {
  const { storage } = context;
  const registry = openRegistry(context, sources.decisionsRoot);
  const { spell } = registry;
  const open = await registry.decisions.openWithStamps();
  const decisions = open.records.map(({ decision }) => ({
    ...decision,
    project: spell.project(decision.project),
    escalations_dir: spell.queue(decision.escalations_dir),
  }));

  const unfinished = ledger.entries.filter(({ state }) => state !== "done");
  // A brief in another folder may have numbered a queue that this one would not find.
  const keys = sources.projectRoot ? [] : [...unfinished.map(({ key }) => key), ...(only ?? [])];
  const ids = [...new Set([...open.stamps.map(spell.queue), ...keys.flatMap((key) => queueOf(key) ?? [])])];
  const found = await storage.queues.search({
    projectRoots: sources.projectRoot,
    ids: ids.filter(isRealQueue),
    upgrade: sources.upgrade,
  });
  const named = only?.map((key) => {
    const decision = key[0] === "esc" ? undefined : decisions.find(({ id }) => id === key[1]);
    return {
      queueId: queueOf(key) ?? decision?.escalations_dir,
      id: key[2] ?? decision?.escalation_id ?? "",
    };
  });
  const needed = named && new Set(named.map(({ queueId }) => queueId));
  const readings = await storage.queues.readOpen(
    found.records.filter(({ id }) => needed?.has(id) ?? true),
    named && new Set(named.map(({ id }) => id)),
  );
  const readPreparations = (items: readonly Key[]): Promise<Prepared> =>
    storage.preparations.read(found.projectRoots, sources.preparation, items);
  const prepared = await readPreparations(
    only ?? [
      ...readings.flatMap(({ queue, records }) => records.map(({ id }) => ["esc", queue.id, id])),
      ...decisions.map(({ id }) => ["decision", id]),
    ],
  );

  // An answer given here could not reach a record in another host's files.
  const here = new Set(found.records.map(({ id }) => id));
  const elsewhere = decisions.filter(
    ({ escalations_dir: dir }) => storage.spansHosts && isRealQueue(dir) && !here.has(dir),
  );
  const queues = new Map(readings.map((reading) => [reading.queue.id, new QueueIndex(reading)]));
  const decisionsByQueue = indexBy(decisions, ({ escalations_dir }) => [escalations_dir]);
  const entriesByQueue = indexBy(unfinished, ({ key, answer }) =>
    answer?.applied_at ? [] : [queueOf(key) ?? ""],
  );
  await Promise.all(
    [...queues].map(([id, index]) =>
      index.fetch([
        ...index.pending.flatMap(({ members }) => members),
        ...(decisionsByQueue.get(id) ?? []).flatMap(({ escalation_id }) => escalation_id || []),
        ...(entriesByQueue.get(id) ?? []).flatMap(({ key }) => key[2] ?? []),
      ]),
    ),
  );
  const wanted = sources.project === undefined ? undefined : spell.project(sources.project);
  const namedKeys = only && new Set(only.map(keyText));
  return {
    now,
    isWanted: (project) => wanted === undefined || project === wanted,
    isNamed: (key) => namedKeys?.has(keyText(key)) ?? true,
    registry,
    queues,
    decisions: decisions.filter((decision) => !elsewhere.includes(decision)),
    hidesDecision: (id) => open.unreadable.length > 0 || elsewhere.some((decision) => decision.id === id),
    projects: found.projectRoots.map((root) => ({ name: spell.project(basename(root)), root })),
    preparations: newestByKey(prepared.records),
    lastPreparedAt: prepared.lastPreparedAt,
    readPreparations: async (items) => newestByKey((await readPreparations(items)).records),
    shortfalls: [
      ...shortfallsOf("decision_registry", open.unreadable),
      ...elsewhere.map(({ id, escalations_dir: path }) => ({
        source: "decision_registry",
        path,
        reason: `${id} can be answered only on the host that has ${path}`,
      })),
      ...shortfallsOf("escalation_queue", found.unreadable),
      ...shortfallsOf("preparation", prepared.unreadable),
    ],
  };
}

export function shortfallsOf(source: string, unreadable: readonly Unreadable[]): Shortfall[] {
  return unreadable.map(({ path, reason }) => ({ source, path, reason }));
}

/** Pending records and open decisions as one list, in which no question appears twice. */
function listQuestions(stores: Stores): Listing {
  const { isNamed } = stores;
  const unmerged = new Set(stores.decisions);
  const linked = indexBy(unmerged, (one) => [keyText(["esc", one.escalations_dir, one.escalation_id ?? ""])]);
  const listing: Listing = { questions: [], awaitingClose: [], covered: new Set() };
  for (const index of stores.queues.values()) {
    for (const record of index.waitingForPerson()) {
      const key: ItemKey = ["esc", index.queue.id, record.id];
      const decision = linked.size === 0 ? undefined : linked.get(keyText(key))?.[0];
      if (decision) unmerged.delete(decision);
      if (!isNamed(key)) continue;
      const question = describeQuestion({ key, index, record, decision }, stores);
      // Once its hook has gone, nobody could act on the answer to a client's prompt.
      if (question.prompt === undefined || (question.ask && hasLiveWaiter(question.ask, stores.now)))
        listing.questions.push(question);
    }
  }
  for (const decision of unmerged) {
    const { id, project, escalations_dir: queueDir } = decision;
    const index = stores.queues.get(queueDir);
    if (index?.queue.kind === "prompts" || !isNamed(["decision", id])) continue;
    const record = index?.find(decision.escalation_id ?? "");
    // A decision that only repeats a member's summary asks nothing that its cluster does not.
    if (record?.summary === decision.text && index?.isAskedByCluster(record.id)) listing.covered.add(id);
    else if (record === undefined || !isClosed(record)) {
      listing.questions.push(describeQuestion({ key: ["decision", id], index, record, decision }, stores));
    } else {
      const { id: escalationId, status } = record;
      listing.awaitingClose.push({ decisionId: id, escalationId, project, queueDir, status });
    }
  }
  return listing;
}

export function describeQuestion({ key, index, record, decision }: Origin, stores: Stores): Question {
  const queue = index?.queue;
  const own = key[0] === "decision" ? decision : undefined;
  const prompt = queue?.kind === "prompts" && record ? promptKindOf(queue.kind, record) : undefined;
  const name = keyText(key);
  const preparation = prompt ? undefined : stores.preparations.get(name);
  const members = (record && index?.membersOf(record)) ?? [];
  const wording = wordingOf({ record, decision: own, preparation, members, index });
  const stored = record && index?.asks.get(record.id);
  const ask = stored?.asked_at === record?.timestamp ? stored : undefined;
  const taskId = own?.task_id || record?.task_id;
  const filedAt = parseTimestamp(own?.filed_at ?? record?.timestamp);
  const parked = record?.resolution_action === "park" && `Parked: ${record.resolution ?? ""}`;
  return {
    question: wording.question,
    reworded: wording.reworded,
    options: wording.options,
    amendments: wording.amendments,
    digest: wording.digest,
    key,
    record,
    id: key[2] ?? key[1],
    escalationId: record?.id ?? (decision?.escalation_id || null),
    decisionId: decision?.id ?? null,
    decisionProject: decision?.project,
    project: own?.project ?? queue?.project ?? "",
    projectRoot: queue?.projectRoot ?? onlyRootOf(own?.project, stores.projects),
    taskId: taskId && taskId !== NO_TASK ? taskId : null,
    queueDir: queue?.id ?? (own && isRealQueue(own.escalations_dir) ? own.escalations_dir : null),
    severity: own?.severity ?? record?.severity ?? "",
    category: record?.category ?? "",
    askedBy: record?.agent_role ?? "",
    ask,
    askerRecommends: recommendedLabel(ask?.recommend, record, wording.options),
    multi: ask?.multi ?? false,
    prompt,
    filedAt,
    age: Math.max(0, stores.now - (filedAt ?? stores.now)),
    summary: own?.text ?? record?.summary ?? "",
    detail: [parked, wording.detail].filter(Boolean).join("\n\n"),
    members,
    clusters: (record && index?.clustersOf(record.id)) ?? [],
    preparation,
    needsAction: record !== undefined && queue?.orchestrated === true,
    reconciliation: queue?.kind === "reconciliation",
    shown: sha256(name + wording.digest, 16),
  };
}

function onlyRootOf(project: string | undefined, projects: readonly Project[]): string | null {
  const [first, second] = projects.filter(({ name }) => name === project);
  return first && !second ? first.root : null;
}
