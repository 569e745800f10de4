import { messageOf, WatchbillError } from "@watchbill/shared/errors";
import { runProgram } from "@watchbill/shared/subprocess";
import { SECOND } from "@watchbill/shared/time";

export interface Check {
  link: string;
  ok: boolean;
  detail: string;
  /** What mends it. Null where it is not broken. */
  fix: string | null;
}

export const SETUP = "watchbill setup";

/** `attempt` says what it found, or throws. An error's own hint is a better fix than the general one. */
export async function check(
  link: string,
  fix: string,
  attempt: () => string | Promise<string>,
): Promise<Check> {
  try {
    return { link, ok: true, detail: await attempt(), fix: null };
  } catch (error) {
    const hint = error instanceof WatchbillError ? error.hint : undefined;
    return { link, ok: false, detail: messageOf(error), fix: hint ?? fix };
  }
}

export interface Place {
  cwd?: string;
  env: NodeJS.ProcessEnv;
}

/** A program's stdout. A failure throws. */
export async function outputOf(
  [program = "", ...args]: readonly string[],
  place: Place = { env: process.env },
  input: string = "",
): Promise<string> {
  const { stdout, failure } = await runProgram(program, args, { ...place, input, timeout: 60 * SECOND });
  if (failure !== undefined) throw new Error(/^Error: .*/m.exec(failure)?.[0] ?? failure);
  return stdout.trim();
}
