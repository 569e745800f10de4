import type { Sandbox } from "@watchbill/testkit";
import { prints, type Scenario } from "../scenario.ts";
import { after, closed, escalation } from "./records.ts";

const verb = (words: string): string => `watch-shift ${words} --slug watcher`;
const START = verb("start --pid 1");
const NEXT = verb("next --timeout 0");
const housekeeping = { argv: ["lease-cli", "lease-reap"] };
const files = escalation("esc-7-1");

/** It offers an item even if it cannot note that, and then says so after the posture. */
const claimsSuccess = prints(/"kind":"(record|answer)".*"attended"}/);

/** A question whose session has ended, and its answer. No process has the asker's pid. */
async function abandonAnswer(box: Sandbox): Promise<void> {
  const env = { CLAUDE_CODE_SESSION_ID: "asker", CLAUDE_PID: "4194305" };
  await box.run("escalation-queue", ["ask", "Drop it?"], { env });
  await after("escalation-queue resolve esc-ask-1 --resolution Yes", START)(box);
}

export const WATCH_SHIFT: Scenario[] = [
  { title: "start a watch", command: START, files, housekeeping },
  {
    title: "offer a record",
    command: NEXT,
    files,
    arrange: after(START),
    delivers: /esc-7-1/,
    claimsSuccess,
  },
  {
    title: "take an answer",
    command: NEXT,
    files: closed("esc-7-1"),
    arrange: abandonAnswer,
    delivers: /Drop it/,
    claimsSuccess,
  },
  {
    title: "prepare a question",
    command: verb("prepare esc-7-1 --question Keep? --recommend A --evidence Checked"),
    files,
    arrange: after(START, NEXT),
  },
  {
    title: "close a clear-cut record",
    command: verb("done esc-7-1 --resolution Checked"),
    files,
    arrange: after(START),
  },
  {
    title: "mark an answer as carried out",
    command: verb("done esc-ask-1"),
    files: closed("esc-7-1"),
    arrange: (box) => abandonAnswer(box).then(() => after(NEXT)(box)),
  },
  { title: "record a session", command: verb("spawn esc-7-1 --command true"), files, arrange: after(START) },
  {
    title: "stop a watch",
    command: verb("stop --reason Reboot"),
    files,
    arrange: after(START),
    housekeeping,
    alreadyDone: /held by nobody/,
  },
];
