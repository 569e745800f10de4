// Finishing the work of a run that was killed, or that could not clean up after itself.
import { note, warn } from "@watchbill/shared/cli";
import type { RecoveryJournal } from "@watchbill/shared/schemas/recovery-journal";
import { guardOf, release, type StoredGuard } from "./guard.ts";
import { loadGitSettings, type Request, refusal } from "./request.ts";
import { journalPath, readJournal } from "./store/journal.ts";
import { type Attempt, conclude, wasMade } from "./swap.ts";

export function describeLeftover({ guard }: RecoveryJournal): string {
  return `an earlier run did not finish${guard ? `, and its ${guard.kind} may still be on` : ""}`;
}

/** Returns an attempt only if the earlier run had made the very move that is asked for now. */
export async function settleLeftover(request: Request): Promise<Attempt | undefined> {
  const journal = readJournal(request.commonDir);
  if (journal === undefined) return undefined;
  warn(describeLeftover(journal));
  const { guard, arguments: asked } = journal;
  const isRetry = asked[0] === request.targetSha && asked[1] === request.expectedMain;
  const moved = await wasMade(journal, request.projectRoot);

  const stuck = guard && (await releaseLeftover(guard, moved, request));
  if (guard && stuck && isRetry && !moved && (await configuredRelease(guard, request)) !== undefined) {
    // It may have failed only because the guard was never engaged. The retry ends with another release.
    warn(stuck);
    return undefined;
  }
  if (guard?.kind === "bypass" && stuck === undefined) note("Cleared the earlier run's bypass.");

  const advice = `once you have made sure that it is off, delete ${journalPath(request.commonDir)}`;
  const faults = await conclude(journal, moved, stuck && `${stuck}; ${advice}`, request);
  if (isRetry && moved) return { move: journal, moved, faults };
  if (faults.length > 0) throw refusal(`an earlier run did not finish: ${faults.join("; ")}`);
  return undefined;
}

/** The recorded command comes first. If it fails, the config may have been corrected since. */
async function releaseLeftover(
  guard: StoredGuard,
  moved: boolean,
  request: Request,
): Promise<string | undefined> {
  const stuck = await release(guard, moved);
  const corrected = stuck && (await configuredRelease(guard, request));
  return corrected && corrected !== guard.release ? release({ ...guard, release: corrected }, moved) : stuck;
}

async function configuredRelease({ kind }: StoredGuard, request: Request): Promise<string | undefined> {
  const current = await loadGitSettings(request)
    .then((settings) => guardOf(settings, request.projectRoot))
    .catch(() => undefined);
  return current?.kind === kind ? current.release : undefined;
}
