// One look for what takes judgement: a due brief, the new findings, and one record or answer.
import { isBriefDue } from "@watchbill/questions/brief-due";
import {
  hasSessionEnded,
  SPAWNED_SESSIONS,
  type SpawnedSession,
  spawnKey,
} from "@watchbill/questions/spawned";
import { severityRank } from "@watchbill/shared/severity";
import { formatTimestamp } from "@watchbill/shared/time";
import { takeAnswer, undoneAnswers } from "./answers.ts";
import { faultOf, findingOf, runCheck } from "./checks.ts";
import { BRIEF, describeAnswer, describeFinding, describeRecord, type Offered } from "./items.ts";
import { PLAYBOOKS } from "./playbooks.ts";
import { type UnhandledRecord, unhandledRecords } from "./records.ts";
import { readState, type Shift, updateState } from "./shift.ts";
import { isBackingOff, progressOf, type ShiftState, unhandledFindings } from "./state.ts";
import type { Upkeep } from "./upkeep.ts";

const MOST_FINDINGS = 5;

export interface Look {
  items: Offered[];
  /** How many more are ready, and how many are held back because storing them failed. */
  more: number;
  backingOff: number;
  /** Why this look could not be noted. Whatever the watcher did next could not be stored either. */
  cannotStore?: string;
  /** Something on offer may follow from a process ending, which no write announces. */
  awaitsProcess: boolean;
}

interface Candidate {
  id: string;
  version?: string;
  /** Undefined if it has ceased to be the watcher's. */
  describe: () => Promise<Offered | undefined>;
}

export async function look(shift: Shift, upkeep: Upkeep, skipped: readonly string[]): Promise<Look> {
  const { context, queue } = shift;
  const stored = await readState(shift);
  const { state: checked, pending } = await upkeep.run(stored);
  const [records, answers, briefIsDue, spawned] = await Promise.all([
    unhandledRecords(shift, pending, checked),
    undoneAnswers(shift, pending),
    isBriefDue(context, queue),
    context.storage.table(SPAWNED_SESSIONS).list(),
  ]);

  const now = context.now();
  const sessions = new Map(
    spawned.records.filter(({ value }) => value.queue === queue.id).map(({ value }) => [value.id, value]),
  );
  const running = [...sessions.values()].filter((session) => !hasSessionEnded(session, now));
  const ofRecord = (one: UnhandledRecord): Candidate => ({
    id: one.record.id,
    version: one.version,
    describe: () => describeRecord(shift, one, pending),
  });
  const isUrgent = ({ record }: UnhandledRecord): boolean =>
    severityRank(record.severity) > severityRank("blocking");
  const candidates: Candidate[] = [
    ...records.filter(isUrgent).map(ofRecord),
    ...answers.abandoned.map((question) => ({
      id: question.record.id,
      describe: () => takeAnswer(shift, question).then((taken) => taken && describeAnswer(taken)),
    })),
    ...records.filter((one) => !isUrgent(one)).map(ofRecord),
  ].filter(({ id }) => !running.some((session) => session.id === id));

  const isHeldBack = ({ id }: { id: string }): boolean => isBackingOff(progressOf(checked, id), now);
  const isReady = (item: { id: string }): boolean => !skipped.includes(item.id) && !isHeldBack(item);
  const ready = candidates.filter(isReady);
  const first = await describeFirst(ready, sessions);
  const state = await runCheck("answers", checked, async () =>
    first.faults.slice(0, 1).map((fault) => findingOf("answers", fault)),
  );
  const findings = unhandledFindings(state).filter(isReady);
  const items = [
    ...(briefIsDue && isReady(BRIEF) ? [BRIEF] : []),
    ...findings.slice(0, MOST_FINDINGS).map(describeFinding),
    ...(first.item ? [first.item] : []),
  ];

  const open = new Set(
    [...pending, ...answers.abandoned.map(({ record }) => record), ...state.findings].map(({ id }) => id),
  );
  const closed = [...sessions.keys()].filter((id) => !open.has(id));
  const cannotStore = await Promise.all([
    saveLook(
      shift,
      stored,
      { ...state, ...(items.length > 0 && { offered_at: formatTimestamp(now) }) },
      open,
      first.candidate,
    ),
    ...closed.map((id) => context.storage.table(SPAWNED_SESSIONS).remove(spawnKey(queue.id, id))),
  ]).then(() => undefined, faultOf);
  return {
    items,
    more: first.left + Math.max(0, findings.length - MOST_FINDINGS),
    backingOff: [...candidates, ...unhandledFindings(state)].filter(isHeldBack).length,
    cannotStore,
    awaitsProcess: answers.mayGrow || running.length > 0,
  };
}

/** One that cannot be taken must not hide those behind it. */
async function describeFirst(
  ready: readonly Candidate[],
  sessions: ReadonlyMap<string, SpawnedSession>,
): Promise<{ candidate?: Candidate; item?: Offered; left: number; faults: string[] }> {
  const faults: string[] = [];
  for (const [index, candidate] of ready.entries()) {
    const item = await candidate.describe().catch((error: unknown) => {
      faults.push(`cannot take ${candidate.id}: ${faultOf(error)}`);
    });
    if (!item) continue;
    const ended = sessions.get(candidate.id);
    const afterSession = ended && { playbook: PLAYBOOKS.session, session_ended: ended.name };
    return { candidate, item: { ...item, ...afterSession }, left: ready.length - index - 1, faults };
  }
  return { left: 0, faults };
}

/** Keeps what the checks found and what was offered, and forgets the items that have closed. */
async function saveLook(
  shift: Shift,
  before: ShiftState,
  after: ShiftState,
  open: ReadonlySet<string>,
  offered: Candidate | undefined,
): Promise<void> {
  const closed = Object.keys(before.items).filter((id) => !open.has(id));
  if (closed.length === 0 && JSON.stringify(before) === JSON.stringify(after)) return;
  // A `prepare` or a `done` may have changed the items while the checks ran.
  await updateState(shift, (latest) => {
    const items = Object.fromEntries(Object.entries(latest.items).filter(([id]) => !closed.includes(id)));
    if (offered?.version) items[offered.id] = { ...progressOf(latest, offered.id), offered: offered.version };
    return { ...after, items };
  });
}
