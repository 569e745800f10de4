// Finishing the work of a run that was killed, or that could not clean up after itself.
import { note, warn } from "@watchbill/shared/cli";
import type { RecoveryJournal } from "@watchbill/shared/schemas/recovery-journal";
import { engage, type Guard, guardOf, release, type StoredGuard } from "./guard.ts";
import type { Repository } from "./repository.ts";
import { loadGitSettings, type Request, refusal } from "./request.ts";
import { journalPath, readJournal } from "./store/journal.ts";
import { type Attempt, backupRef, conclude, wasMade } from "./swap.ts";

export function describeLeftover({ guard }: RecoveryJournal): string {
  return `an earlier run did not finish${guard ? `, and its ${guard.kind} may still be on` : ""}`;
}

interface Settled {
  /** The earlier run had made the very move that is asked for now. */
  finished?: Attempt;
  /** The earlier run's sync cannot be finished, and need not be, as its move is now to be taken back. */
  undoes?: RecoveryJournal;
}

/** Whether this is the `undo` command that the move printed. */
export function isUndoOf(move: RecoveryJournal, { targetSha, expectedMain, mainBranch }: Request): boolean {
  return targetSha === backupRef(move) && expectedMain === move.to && `refs/heads/${mainBranch}` === move.ref;
}

function isRetryOf({ arguments: asked, kind }: RecoveryJournal, request: Request): boolean {
  const isSameKind = kind === (request.revert ? "revert" : undefined);
  return isSameKind && asked[0] === request.targetSha && asked[1] === request.expectedMain;
}

/** Throws if the work cannot be finished, unless `request` repeats or undoes it. */
export async function settleLeftover(
  repository: Repository,
  signal: AbortSignal,
  request?: Request,
): Promise<Settled> {
  const journal = readJournal(repository.commonDir);
  if (journal === undefined) return {};
  warn(describeLeftover(journal));
  const { guard } = journal;
  const moved = await wasMade(journal, repository.projectRoot);

  const stuck = guard && (await releaseLeftover(guard, moved, repository, signal));
  if (guard?.kind === "bypass" && stuck === undefined) note("Cleared the earlier run's bypass.");

  const advice = `once you have made sure that it is off, delete ${journalPath(repository.commonDir)}`;
  const faults = await conclude(journal, moved, stuck && `${stuck}; ${advice}`, repository);
  if (moved && request && isRetryOf(journal, request)) return { finished: { move: journal, moved, faults } };
  if (faults.length === 0)
    return journal.undoes === undefined ? {} : settleLeftover(repository, signal, request);
  if (moved && stuck === undefined && request && isUndoOf(journal, request))
    return { undoes: { ...journal, guard: undefined } };
  throw refusal(`an earlier run did not finish: ${faults.join("; ")}`);
}

/**
 * The recorded command comes first. If it fails, the config may have been corrected since. Or the guard is
 * off already, which many commands take for an error: the one sure way to tell is to engage it again.
 */
async function releaseLeftover(
  guard: StoredGuard,
  moved: boolean,
  repository: Repository,
  signal: AbortSignal,
): Promise<string | undefined> {
  const stuck = await release(guard, moved);
  const current = stuck ? await configuredGuard(guard, repository) : undefined;
  if (current === undefined) return stuck;
  const corrected = { ...guard, release: current.release };
  if (current.release !== guard.release && (await release(corrected, moved)) === undefined) return undefined;
  // Engaging may fail because the guard is on after all, so only the release counts.
  await engage({ ...corrected, engage: current.engage }, signal);
  return release(corrected, moved);
}

async function configuredGuard({ kind }: StoredGuard, repository: Repository): Promise<Guard | undefined> {
  const current = await loadGitSettings(repository)
    .then((settings) => guardOf(settings, repository.projectRoot))
    .catch(() => undefined);
  return current?.kind === kind ? current : undefined;
}
