// Starting an interactive session. It is told only where its record is, so no record's text reaches a shell.
import { spawn } from "node:child_process";
import { setTimeout as delay } from "node:timers/promises";
import { exitCodeOf } from "@watchbill/shared/child";
import { WatchbillError } from "@watchbill/shared/errors";
import { fleetRoot } from "@watchbill/shared/fleet";
import { runProgram } from "@watchbill/shared/subprocess";
import { SECOND } from "@watchbill/shared/time";

export interface Launch {
  /** Letters, digits, `_` and `-`. */
  name: string;
  folder: string;
  prompt: string;
  /** For a configured command. */
  variables: Record<string, string>;
}

/** How long a command has in which to fail. One that runs on is taken to be the session. */
const STARTING_TIME = 2 * SECOND;

/** With these, the new session would pass for the watcher. */
const IDENTITY = /^(CLAUDECODE|CLAUDE_PID|CLAUDE_CODE_SESSION_ID|CODEX_THREAD_ID|WATCHBILL_LEASE.*)$/;

function environment(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !IDENTITY.test(name)));
}

/** Returns the pid of the client. A tmux session of this name that an interrupted call left is kept. */
export async function startInTmux(
  { name, folder, prompt }: Launch,
  client: string,
): Promise<number | undefined> {
  const options = { cwd: folder, env: environment(), timeout: 30 * SECOND, input: "" };
  const format = ["-F", "#{pane_pid}"];
  const existing = await runProgram("tmux", ["list-panes", "-t", `=${name}:`, ...format], options);
  // Given several words, tmux runs them without a shell.
  const words = [
    "new-session",
    "-d",
    "-s",
    name,
    "-e",
    `CLAUDE_FLEET_ROOT=${fleetRoot()}`,
    "-P",
    ...format,
    client,
    prompt,
  ];
  const { stdout, failure } = existing.stdout === "" ? await runProgram("tmux", words, options) : existing;
  if (failure !== undefined) throw notStarted(failure);
  return Number.parseInt(stdout, 10) || undefined;
}

export async function startByCommand(
  { name, folder, prompt, variables }: Launch,
  command: string,
): Promise<void> {
  const env = { ...environment(), ...variables, WATCHBILL_TITLE: name, WATCHBILL_PROMPT: prompt };
  const child = spawn("sh", ["-c", command], { cwd: folder, env, detached: true, stdio: "ignore" });
  const exitCode = await Promise.race([exitCodeOf(child), delay(STARTING_TIME, 0)]);
  if (exitCode !== 0) throw notStarted(`the command exited with ${exitCode}`);
}

function notStarted(cause: string): WatchbillError {
  return new WatchbillError("not_started", `no session was started: ${cause}`, {
    hint: "Prepare the item instead. Sessions need tmux, or a --command or spawn_command that works.",
  });
}
