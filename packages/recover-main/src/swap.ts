// The move itself, and what must follow it however it went.
import { messageOf } from "@watchbill/shared/errors";
import { readRef } from "@watchbill/shared/git/commits";
import { tryGit } from "@watchbill/shared/git/run";
import type { RecoveryJournal } from "@watchbill/shared/schemas/recovery-journal";
import { MINUTE } from "@watchbill/shared/time";
import { checkoutsOf, type Move, sync } from "./checkouts.ts";
import { engage, release } from "./guard.ts";
import type { Plan } from "./plan.ts";
import type { Repository } from "./repository.ts";
import { removeJournal, writeJournal } from "./store/journal.ts";

export interface Attempt {
  move: Move;
  moved: boolean;
  /** Where main is, if another writer got there first. */
  lostTo?: string;
  faults: string[];
}

/** A recovery can be undone from its backup ref. A landing needs none. */
export function keepsOldTip({ from, to, kind }: Move): boolean {
  return from !== to && kind !== "land";
}

export function backupRef({ ref, from }: Move): string {
  return `refs/recover-main/${ref.slice("refs/heads/".length)}-${from.slice(0, 12)}`;
}

export async function attemptMove(plan: Plan, repository: Repository, signal: AbortSignal): Promise<Attempt> {
  const { move, guard, undoes } = plan;
  const journal: RecoveryJournal = {
    arguments: plan.arguments,
    ...move,
    guard: guard && { kind: guard.kind, release: guard.release, cwd: guard.cwd },
    undoes,
  };
  // First, so that a run killed at any later point leaves the next one what it needs.
  writeJournal(repository.commonDir, journal);
  const attempt = await engageAndSwap(plan, repository.projectRoot, signal).catch(
    (error: unknown): Attempt => ({ move, moved: false, faults: [messageOf(error)] }),
  );
  const stuck = guard && (await release(guard, attempt.moved).catch(messageOf));
  const unfinished = await conclude(journal, attempt.moved, stuck, repository);
  return { ...attempt, faults: [...attempt.faults, ...unfinished] };
}

async function engageAndSwap({ move, guard, tip }: Plan, cwd: string, signal: AbortSignal): Promise<Attempt> {
  const refused = guard && (await engage(guard, signal));
  if (refused !== undefined) return { move, moved: false, faults: [refused] };

  // One transaction: main moves only from the expected commit, and only if that commit is kept. Git
  // answers `prepare` before it commits, so if we have been killed by then, the broken pipe stops it.
  const keep = keepsOldTip(move) ? `update ${backupRef(move)} ${move.from}\n` : "";
  const input = `start\n${keep}update ${move.ref} ${move.to} ${move.from}\nprepare\ncommit\n`;
  const args = ["update-ref", "-m", move.kind === "land" ? "b3-gate land" : "recover-main", "--stdin"];
  const { failure } = await tryGit(cwd, args, { input, signal, timeout: 2 * MINUTE });
  if (failure === undefined) return { move, moved: true, faults: [] };

  const now = await readRef(cwd, move.ref);
  // Git can be stopped after it has moved the ref, such as in the hook that it runs afterwards.
  const moved = tip === move.from && (await wasMade(move, cwd));
  if (!moved && now !== undefined && now !== move.from) return { move, moved, lostTo: now, faults: [] };
  return { move, moved, faults: [`git update-ref failed: ${failure}`] };
}

/** The kept tip tells this move from someone else's to the same commit. */
export async function wasMade(move: Move, cwd: string): Promise<boolean> {
  if ((await readRef(cwd, move.ref)) !== move.to) return false;
  return move.kind === "land" || (await readRef(cwd, backupRef(move))) === move.from;
}

/**
 * Syncs the checkouts, and leaves in the journal only what is still to do. `stuck` is why the guard
 * could not be released. Returns every fault, that one included.
 */
export async function conclude(
  journal: RecoveryJournal,
  moved: boolean,
  stuck: string | undefined,
  repository: Repository,
): Promise<string[]> {
  const faults = stuck === undefined ? [] : [stuck];
  if (moved) {
    if (journal.guard !== undefined && stuck === undefined) forgetGuard(journal, repository.commonDir);
    try {
      for (const checkout of await checkoutsOf(journal.ref, repository)) await sync(checkout, journal);
    } catch (error) {
      const advice = "commit nothing there until this command has run again";
      faults.push(`main's checkout still has the old files; ${advice}: ${messageOf(error)}`);
    }
  }
  try {
    if (faults.length > 0) return faults;
    const unfinished = moved ? undefined : journal.undoes;
    if (unfinished === undefined) removeJournal(repository.commonDir);
    else writeJournal(repository.commonDir, unfinished);
  } catch (error) {
    faults.push(`the journal is left over: ${messageOf(error)}`);
  }
  return faults;
}

/** A second release can fail, as `git config --unset` does, so the next run should not try one. */
function forgetGuard(journal: RecoveryJournal, commonDir: string): void {
  try {
    writeJournal(commonDir, { ...journal, guard: undefined });
  } catch {
    // The sync matters more, and the journal is removed after it.
  }
}
