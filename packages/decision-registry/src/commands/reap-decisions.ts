import { lines, type Outcome, warn } from "@watchbill/shared/cli";
import { oneLine } from "@watchbill/shared/text";
import type { Queue, StoredDecision } from "@watchbill/storage";
import { declinedAlias, noMatches } from "../advisories.ts";
import { updateDecision } from "../edit.ts";
import { awaitedEscalation, type Scope, stateAfter } from "../reaping.ts";
import { isRealQueue, type Registry } from "../registry.ts";
import { failSoft, open, orSkipped, readable, syncEarlierRuns } from "./conventions.ts";

interface Flags {
  project: string;
  escalationsDir: string;
  expectMatches?: boolean;
}

interface Reaped {
  id: string;
  state: string;
}

export function run(flags: Flags): Promise<Outcome> {
  return failSoft("reap-decisions", async () => {
    const { context, registry } = await open();
    const { spell, decisions } = registry;
    const scope = { project: spell.project(flags.project), queue: spell.queue(flags.escalationsDir) };
    const stored = readable(await (flags.expectMatches ? decisions.all() : decisions.open()));
    await syncEarlierRuns(registry);
    const advisory =
      declinedAlias(scope.project, registry) ??
      (flags.expectMatches && noMatches(scope.project, stored, registry));
    if (advisory) warn(advisory);
    if (!isRealQueue(scope.queue)) warn("--escalations-dir names no queue, so nothing was reaped");
    const reaped = isRealQueue(scope.queue)
      ? await reap(registry, await context.storage.queues.at(scope.queue), stored, scope)
      : [];
    return {
      output: lines(
        reaped.map(({ id, state }) => oneLine(`${id} ${state}`)),
        reaped,
      ),
    };
  });
}

async function reap(
  registry: Registry,
  queue: Queue,
  stored: readonly StoredDecision[],
  scope: Scope,
): Promise<Reaped[]> {
  const { spell } = registry;
  const waiting = stored.flatMap(({ key, decision }) => {
    const awaited = awaitedEscalation(decision, scope, spell);
    return awaited === undefined ? [] : { key, id: decision.id, awaited };
  });
  const { records: statuses, unreadable } = await queue.statuses(waiting.map(({ awaited }) => awaited));
  for (const { reason } of unreadable.values())
    warn(`an escalation cannot be read, so its decision stays open: ${reason}`);

  const reaped: Reaped[] = [];
  for (const { key, id, awaited } of waiting) {
    const state = stateAfter(statuses.get(awaited));
    if (state === undefined) continue;
    const closed = await orSkipped(id, () =>
      updateDecision(registry, key, (current) =>
        awaitedEscalation(current, scope, spell) === awaited ? { state } : undefined,
      ),
    );
    if (closed) reaped.push({ id, state });
  }
  return reaped;
}
