import { findStatuses } from "@watchbill/escalations";
import { lines, type Outcome, warn } from "@watchbill/shared/cli";
import { oneLine } from "@watchbill/shared/text";
import { declinedAlias, noMatches } from "../advisories.ts";
import { awaitedEscalation, type Scope, stateAfter } from "../reaping.ts";
import { isRealQueue, openRegistry, type Spelling } from "../registry.ts";
import { type StoredDecision, syncDecisions, updateDecision } from "../store.ts";
import { failSoft, orSkipped, scanAloud } from "./conventions.ts";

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
    const registry = openRegistry();
    const { spell } = registry;
    const scope = { project: spell.project(flags.project), queue: spell.queue(flags.escalationsDir) };
    const stored = scanAloud(registry.root);
    syncDecisions(registry.root);
    const advisory =
      declinedAlias(scope.project, registry) ??
      (flags.expectMatches && noMatches(scope.project, stored, registry));
    if (advisory) warn(advisory);
    if (!isRealQueue(scope.queue)) warn("--escalations-dir names no queue, so nothing was reaped");
    const reaped = isRealQueue(scope.queue) ? await reap(stored, scope, spell) : [];
    return {
      output: lines(
        reaped.map(({ id, state }) => oneLine(`${id} ${state}`)),
        reaped,
      ),
    };
  });
}

async function reap(stored: readonly StoredDecision[], scope: Scope, spell: Spelling): Promise<Reaped[]> {
  const waiting = stored.flatMap(({ path, decision }) => {
    const awaited = awaitedEscalation(decision, scope, spell);
    return awaited === undefined ? [] : { path, id: decision.id, awaited };
  });
  const { records: statuses, unreadable } = findStatuses(
    { dir: scope.queue },
    waiting.map(({ awaited }) => awaited),
  );
  for (const { reason } of unreadable.values())
    warn(`an escalation cannot be read, so its decision stays open: ${reason}`);

  const reaped: Reaped[] = [];
  for (const { path, id, awaited } of waiting) {
    const state = stateAfter(statuses.get(awaited));
    if (state === undefined) continue;
    const closed = await orSkipped(id, () =>
      updateDecision(path, (current) =>
        awaitedEscalation(current, scope, spell) === awaited ? { state } : undefined,
      ),
    );
    if (closed) reaped.push({ id, state });
  }
  return reaped;
}
