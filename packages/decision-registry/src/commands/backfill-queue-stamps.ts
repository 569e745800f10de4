import { lines, note, type Outcome, warn } from "@watchbill/shared/cli";
import { messageOf, UsageError } from "@watchbill/shared/errors";
import type { Context, StoredDecision } from "@watchbill/storage";
import { type Backfill, backfillLines, type Row, verifyLines } from "../backfill-report.ts";
import { inferQueue, needsStamp } from "../provenance.ts";
import { isRealQueue, type Registry, type Spelling, updateDecision } from "../registry.ts";
import { open, orSkipped, readable, syncEarlierRuns } from "./conventions.ts";

interface Flags {
  queue?: string[];
  orchQueue?: string[];
  reconQueue?: string;
  fleetRoot?: string;
  apply?: boolean;
  verify?: boolean;
}

const EXIT = { clean: 0, writeFailed: 1, unstamped: 2, noQueue: 3, unusableQueue: 5 } as const;

export async function run(flags: Flags): Promise<Outcome> {
  const { context, registry } = await open(flags.fleetRoot);
  const { spell } = registry;
  const orchQueues = new Map(flags.orchQueue?.map((pair) => parseOrchQueue(pair, spell)));
  const candidates = readable(await registry.decisions.open()).filter(({ decision }) => needsStamp(decision));
  if (flags.verify) {
    const unstamped = candidates.map(({ decision }) => decision);
    return {
      output: lines(verifyLines(unstamped), { unstamped }),
      exitCode: unstamped.length > 0 ? EXIT.unstamped : EXIT.clean,
    };
  }
  if (flags.queue === undefined) {
    note(
      "error: no --queue was given, so every decision would be stamped <unknown>; name each of the fleet's queues",
    );
    return { exitCode: EXIT.noQueue };
  }

  const queues = [...new Set(flags.queue.map(spell.queue))];
  const holdings = await searchQueues(context, queues, candidates);
  const unusable = queues.filter((queue) => !holdings.has(queue));
  if (flags.apply && unusable.length > 0) {
    note("error: nothing was written, since a queue that was not searched could make a stamp wrong");
    return { exitCode: EXIT.unusableQueue };
  }
  const reconQueue = flags.reconQueue === undefined ? undefined : spell.queue(flags.reconQueue);
  const idleTiebreaks = [...new Set([reconQueue ?? [], ...orchQueues.values()].flat())].filter(
    (queue) => !holdings.has(queue),
  );
  for (const queue of idleTiebreaks) warn(`${queue} breaks no ties, as it is not a usable --queue`);

  if (flags.apply) await syncEarlierRuns(registry);
  const rows: Row[] = [];
  for (const candidate of candidates) {
    const { id, project, escalation_id, session_id } = candidate.decision;
    const holders = queues.filter((queue) => holdings.get(queue)?.has(escalation_id ?? ""));
    const orchQueue = orchQueues.get(spell.project(project));
    const { stamp, reason } = inferQueue(candidate.decision, holders, { reconQueue, orchQueue });
    const result = flags.apply ? await applyStamp(registry, candidate, stamp) : "planned";
    rows.push({ id, project, escalation_id, session_id, holders, stamp, reason, result });
  }
  const backfill: Backfill = {
    applied: flags.apply === true,
    rows,
    unusable_queues: unusable,
    unusable_tiebreak_queues: idleTiebreaks,
  };
  const failed = rows.some(({ result }) => result === "failed");
  return {
    output: lines(backfillLines(backfill), backfill),
    exitCode: failed ? EXIT.writeFailed : EXIT.clean,
  };
}

function parseOrchQueue(pair: string, spell: Spelling): [project: string, queue: string] {
  const [, project, queue] = /^([^=]+)=(.+)$/s.exec(pair) ?? [];
  if (project && queue) return [spell.project(project), spell.queue(queue)];
  throw new UsageError(`--orch-queue must be PROJECT=DIR, not ${JSON.stringify(pair)}`);
}

/** Which of the candidates' escalations each usable queue has a file for, readable or not. */
async function searchQueues(
  { storage }: Context,
  queues: readonly string[],
  candidates: readonly StoredDecision[],
): Promise<Map<string, Set<string>>> {
  // An id with a path separator is no file's name.
  const ids = candidates.flatMap(({ decision }) => decision.escalation_id?.match(/^[^/\\]+$/) ?? []);
  const holdings = new Map<string, Set<string>>();
  for (const dir of queues) {
    try {
      const queue = await storage.queues.at(dir);
      if (!isRealQueue(dir) || !(await queue.exists())) throw new Error("it is not a folder");
      const { records, unreadable } = await queue.statuses(ids);
      holdings.set(dir, new Set([...records.keys(), ...unreadable.keys()]));
    } catch (error) {
      warn(`cannot search --queue ${dir}: ${messageOf(error)}`);
    }
  }
  return holdings;
}

async function applyStamp(
  registry: Registry,
  { key, decision }: StoredDecision,
  stamp: string,
): Promise<Row["result"]> {
  const result = await orSkipped(decision.id, async () => {
    const saved = await updateDecision(registry, key, (current) =>
      needsStamp(current) && current.escalation_id === decision.escalation_id
        ? { escalations_dir: stamp }
        : undefined,
    );
    if (saved === undefined) warn(`${decision.id} has changed meanwhile, and is left as it is`);
    return saved === undefined ? "overtaken" : "written";
  });
  return result ?? "failed";
}
