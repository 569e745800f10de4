// A project's hook may refuse to let main move. A bypass switches that off until it is cleared; a mark
// allows one move, and is used up by it.
import { gitEnvironment } from "@watchbill/shared/git/run";
import type { RecoveryJournal } from "@watchbill/shared/schemas/recovery-journal";
import { type RunOptions, runProgram } from "@watchbill/shared/subprocess";
import { MINUTE } from "@watchbill/shared/time";
import { type GitSettings, refusal } from "./request.ts";

export type StoredGuard = NonNullable<RecoveryJournal["guard"]>;

export interface Guard extends StoredGuard {
  engage: string;
}

export function guardOf(settings: GitSettings | undefined, cwd: string): Guard | undefined {
  const bypass = settings?.main_gate_bypass_command?.trim();
  const clear = settings?.main_gate_bypass_clear_command?.trim();
  if (bypass && clear) return { kind: "bypass", engage: bypass, release: clear, cwd };
  if (bypass)
    throw refusal("the config sets git.main_gate_bypass_command but no main_gate_bypass_clear_command");
  const mark = settings?.main_gate_mark_command?.trim();
  return mark
    ? { kind: "mark", engage: mark, release: settings?.main_gate_unmark_command ?? "", cwd }
    : undefined;
}

// Ends the command if we are killed, which closes its stdin. Otherwise a slow one could switch the
// bypass on after the next run had cleared it.
const TETHER = `exec 3<&0 </dev/null
(read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 &
sh -c "$1" 3<&-; status=$?; kill $!; exit $status`;

/** Returns what went wrong, if anything did. */
export async function engage(guard: Guard, signal: AbortSignal): Promise<string | undefined> {
  const failure = await shell([TETHER, "sh", guard.engage], { cwd: guard.cwd, signal });
  return failure && `the ${guard.kind} command failed: ${failure}`;
}

/** Returns what went wrong, if anything did. No signal interrupts it. */
export async function release(guard: StoredGuard, moved: boolean): Promise<string | undefined> {
  if (guard.kind === "mark" && moved) return undefined;
  const failure = await shell([guard.release], { cwd: guard.cwd, input: "" });
  const command = guard.kind === "bypass" ? "clear" : "unmark";
  return failure && `the ${guard.kind} may still be on, because the ${command} command failed: ${failure}`;
}

async function shell(
  script: readonly string[],
  options: Omit<RunOptions, "timeout" | "env">,
): Promise<string | undefined> {
  const { failure } = await runProgram("sh", ["-c", ...script], {
    ...options,
    env: gitEnvironment(),
    timeout: 2 * MINUTE,
  });
  return failure;
}
