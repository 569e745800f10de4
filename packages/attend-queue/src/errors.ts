import type { Outcome } from "@watchbill/shared/cli";
import type { VerbModule } from "@watchbill/shared/cli/program";
import { codeOf, type ErrorDetails, WatchbillError } from "@watchbill/shared/errors";

/** The work-item tracker's exit codes, which its callers already branch on. */
const EXIT_CODES: Readonly<Record<string, number>> = {
  no_binding: 3,
  bad_binding: 3,
  gh_missing: 3,
  no_repository: 3,
  github_auth: 4,
  github_not_found: 5,
  unsupported_provider: 6,
  conflict: 7,
  lock_timeout: 7,
  github_rate_limited: 8,
  github_unavailable: 8,
};

/** The queue's rules forbid the request, so running it again will not help. */
export class Refusal extends WatchbillError {}

/** Someone else has the item, or the caller's lease no longer holds it. */
export function conflict(message: string, details?: ErrorDetails): WatchbillError {
  return new WatchbillError("conflict", message, details);
}

export function exitCodeFor(error: unknown): number {
  return EXIT_CODES[codeOf(error) ?? ""] ?? (error instanceof WatchbillError ? error.exitCode : 1);
}

/** The same failure with other details. */
export function amended(error: unknown, details: ErrorDetails): unknown {
  if (!(error instanceof WatchbillError)) return error;
  const { code, message, hint, exitCode, fields } = error;
  return new WatchbillError(code, message, {
    hint,
    exitCode,
    ...details,
    fields: { ...fields, ...details.fields },
  });
}

/** Makes a verb fail with the tracker's exit codes. */
export async function withTrackerExits(loading: Promise<VerbModule>): Promise<VerbModule> {
  const verb = await loading;
  return {
    run: async (...args): Promise<Outcome> => {
      try {
        return await verb.run(...args);
      } catch (error) {
        throw amended(error, { exitCode: exitCodeFor(error) });
      }
    },
  };
}
