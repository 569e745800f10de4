import type { FiledQuestion } from "@watchbill/escalations/asking/find";
import { whileListening } from "@watchbill/phone/listening";
import { hurryPushes } from "@watchbill/push/background";
import { note, type Outcome } from "@watchbill/shared/cli";
import { findProjectRoot } from "@watchbill/shared/project/root";
import { isClosed } from "@watchbill/shared/schemas/escalation";
import { type HookEvent, readHookEvent } from "@watchbill/shared/session/hook";
import { runProgram } from "@watchbill/shared/subprocess";
import { MINUTE } from "@watchbill/shared/time";
import { interruption, isInteractiveClaude } from "../client-process.ts";
import { contextOf, type HookOptions } from "../event.ts";
import { sessionFolder } from "../session-folder.ts";
import { keyOf, openQuestions, waitUntilReady, wakeMessage } from "../wake/ready.ts";
import { readWaker, removeWaker, saveWaker } from "../wake/waker-file.ts";

/** The plugin turns this into the exit 2 that wakes Claude Code, which a usage error must never do. */
const WAKE = 10;
const IN_BACKGROUND = "WATCHBILL_WAKER";

export async function run({ client }: HookOptions): Promise<Outcome> {
  const event = await readHookEvent();
  // A waker would hold `claude -p` open.
  if (client === "claude-code" && !isInteractiveClaude(client)) return {};
  const session = event.session_id;
  const context = await contextOf(event, client);
  const open = await openQuestions(context, findProjectRoot(undefined, event.cwd));
  const announced = readWaker(session)?.announced.filter((key) => open.map(keyOf).includes(key)) ?? [];
  // What is answered already when a session resumes is handed over by the other hook of that event.
  const isNews = (question: FiledQuestion): boolean =>
    event.hook_event_name === "SessionStart"
      ? !isClosed(question.record)
      : !announced.includes(keyOf(question));
  const awaited = open.filter(isNews);
  if (open.length === 0) removeWaker(session);
  if (awaited.length === 0) return {};
  if (client === "codex" && !process.env[IN_BACKGROUND]) return continueInBackground(event);

  saveWaker(session, announced);
  const isReplaced = (): boolean => readWaker(session)?.pid !== process.pid;
  const signal = interruption(client, { isOver: isReplaced, folders: [sessionFolder(session)] });
  const ready = await whileListening(context, () => waitUntilReady(context, awaited, signal));
  hurryPushes();
  if (isReplaced()) return {};
  if (ready.length === 0) {
    if (announced.length === 0) removeWaker(session);
    return {};
  }
  saveWaker(session, [...announced, ...ready.map(keyOf)]);
  return client === "codex" ? wakeCodex(session, wakeMessage(ready)) : wakeClaude(wakeMessage(ready));
}

/** Codex does not end its turn until its hooks have. */
async function continueInBackground(event: HookEvent): Promise<Outcome> {
  const { spawn } = await import("node:child_process");
  const env = { ...process.env, [IN_BACKGROUND]: "1" };
  const waker = spawn(process.execPath, process.argv.slice(1), {
    env,
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  await new Promise<void>((sent) => waker.stdin.end(JSON.stringify(event), sent));
  return {};
}

function wakeClaude(message: string): Outcome {
  note(message);
  return { exitCode: WAKE };
}

async function wakeCodex(session: string, message: string): Promise<Outcome> {
  const args = ["queue", "--thread", session, "--message", message];
  const { failure } = await runProgram("codex", args, { env: process.env, timeout: MINUTE, input: "" });
  if (failure !== undefined) throw new Error(`cannot wake Codex: ${failure}`);
  return {};
}
