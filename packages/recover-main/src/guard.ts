// A project's hook may refuse to let main move. A bypass switches that off until it is cleared; a mark
// allows one move, and is used up by it.
import { gitEnvironment } from "@watchbill/shared/git/run";
import type { RecoveryJournal } from "@watchbill/shared/schemas/recovery-journal";
import { runProgram } from "@watchbill/shared/subprocess";
import { MINUTE } from "@watchbill/shared/time";
import { runWhileAlive } from "./interruption.ts";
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

const TIMEOUT = 2 * MINUTE;

/** Returns what went wrong, if anything did. */
export async function engage(guard: Guard, signal: AbortSignal): Promise<string | undefined> {
  // A slow command that outlived us could switch the bypass on after the next run had cleared it.
  const { failure } = await runWhileAlive(guard.engage, { cwd: guard.cwd, signal, timeout: TIMEOUT });
  return failure && `the ${guard.kind} command failed: ${failure}`;
}

/** Returns what went wrong, if anything did. No signal interrupts it. */
export async function release(guard: StoredGuard, moved: boolean): Promise<string | undefined> {
  if (guard.kind === "mark" && moved) return undefined;
  const options = { cwd: guard.cwd, input: "", env: gitEnvironment(), timeout: TIMEOUT };
  const { failure } = await runProgram("sh", ["-c", guard.release], options);
  const command = guard.kind === "bypass" ? "clear" : "unmark";
  return failure && `the ${guard.kind} may still be on, because the ${command} command failed: ${failure}`;
}
