import type { Sandbox } from "@watchbill/testkit";
import { endsWithoutWarning, mcpCall, prints, type Scenario } from "../scenario.ts";
import { after, escalation, PRUNE, QUEUE } from "./records.ts";

const ASK = "escalation-queue ask Ship?";
const ANSWER = "escalation-queue resolve esc-ask-1 --resolution Monday";
const ASKING = { files: escalation("esc-7-1"), counter: `${QUEUE}/esc-ask.seq`, housekeeping: PRUNE };
const COLLECTING = { delivers: /Monday/, housekeeping: PRUNE };

function savePushAddress(box: Sandbox): void {
  box.write({ "watchbill.json": { ntfy_url: box.env.TOPIC ?? "unused" } }, box.fleet);
}

export const ASKING_VERBS: Scenario[] = [
  { title: "ask", command: ASK, ...ASKING },
  {
    title: "collect the answer to a keyed ask",
    command: `${ASK} --key ship`,
    arrange: after(`${ASK} --key ship`, ANSWER),
    ...COLLECTING,
  },
  {
    title: "wait",
    command: "escalation-queue wait esc-ask-1",
    arrange: after(ASK, ANSWER),
    ...COLLECTING,
  },
  {
    title: "collect answers",
    command: "escalation-queue answers",
    arrange: after(ASK, ANSWER),
    ...COLLECTING,
  },
  {
    title: "greet a session with its answers",
    command: "escalation-queue start-hook",
    input: JSON.stringify({ session_id: "s-1", cwd: "." }),
    arrange: after(`env CLAUDE_CODE_SESSION_ID=s-1 ${ASK}`, ANSWER),
    ...COLLECTING,
  },
  { title: "withdraw", command: "escalation-queue withdraw esc-ask-1", arrange: after(ASK) },
  {
    title: "change an answer that its asker has not collected",
    command: "prepare-sitting answer --change 1=:Tuesday",
    arrange: after(ASK, "prepare-sitting brief", "prepare-sitting answer 1=:Monday"),
    refreshedBy: "prepare-sitting brief",
  },
  {
    title: "collect over MCP",
    command: "escalation-queue mcp",
    input: mcpCall("wait_for_answer", { escalation_id: "esc-ask-1" }),
    arrange: after(ASK, ANSWER),
    claimsSuccess: prints(/Monday/),
    ...COLLECTING,
  },
  { title: "ask again, more urgently", command: `${ASK} --severity urgent`, arrange: after(ASK) },
  { title: "stop pushing", command: "escalation-queue notify --off", arrange: savePushAddress },
  {
    title: "start watching a new queue",
    command: "watcher-rearm --timeout 0",
    claimsSuccess: endsWithoutWarning(124),
  },
  { title: "save a push address", command: "escalation-queue notify $TOPIC", pushes: true },
  {
    title: "ask and push",
    command: ASK,
    ...ASKING,
    arrange: savePushAddress,
    pushes: true,
    // It is written after the reply. Without it, the question is pushed once more.
    expendable: /\/tables\/pushes\//,
  },
];
