import { preparation } from "@watchbill/testkit";
import { prints, type Scenario } from "../scenario.ts";
import { after, escalation, LATER, QUEUE, RECONCILIATION, storeDecision, THEN } from "./records.ts";

const verb = (words: string): string => `prepare-sitting ${words} --now ${LATER}`;
const BRIEF = verb("brief");
const files = escalation("esc-7-1");

export const SITTING: Scenario[] = [
  { title: "number a brief", command: BRIEF, files },
  { title: "begin a new sitting", command: "prepare-sitting new-sitting", files, arrange: after(BRIEF) },
  {
    title: "record a preparation",
    command: "prepare-sitting record --from -",
    input: JSON.stringify(preparation(["decision", "shop-esc-7-1"])),
  },
  {
    title: "put an answer on record",
    command: verb("resolve-answers --answer 1=B"),
    files,
    arrange: after(BRIEF),
  },
  {
    title: "answer a cluster",
    command: verb("answer 1=B"),
    files: { ...escalation("esc-8-1", { level: 1 }), ...escalation("esc-9-1", { members: ["esc-8-1"] }) },
    arrange: after(BRIEF),
    refreshedBy: BRIEF,
  },
  {
    title: "change the answer to a cluster",
    command: verb("answer --change 1=A"),
    files: { ...escalation("esc-8-1", { level: 1 }), ...escalation("esc-9-1", { members: ["esc-8-1"] }) },
    arrange: after(BRIEF, verb("answer 1=B")),
    refreshedBy: BRIEF,
  },
  {
    title: "answer a reconciliation record, and wake its watcher",
    command: verb("answer 1=B"),
    files: {
      ...escalation("esc-7-1", {}, RECONCILIATION),
      [`${RECONCILIATION}/.watcher-rearm-exclude`]: "esc-7-1\n",
    },
    refreshedBy: BRIEF,
    arrange: after(BRIEF),
  },
  {
    title: "apply the answer to a parked question",
    command: verb("apply"),
    files,
    arrange: (box) => {
      storeDecision(box, "esc-7-1");
      return after(BRIEF, verb("resolve-answers --answer 1=B"))(box);
    },
    delivers: /Drop it/,
  },
  {
    title: "record a return",
    command: verb("posture --human-turn"),
    files: { [`${QUEUE}/l2-away-since`]: THEN },
  },
  {
    title: "record a turn from the prompt hook",
    command: "prepare-sitting prompt-hook",
    input: JSON.stringify({ session_id: "s-1", cwd: ".", prompt: "Hello" }),
    files,
    arrange: (box) => {
      box.env.CLAUDE_PID = `${process.pid}`;
      return after("lease-cli lease-claim --name watcher-shop")(box);
    },
  },
  { title: "record an absence", command: verb("posture --away"), files },
  {
    title: "replace a handover",
    command: verb("handover --note traps=Clocks"),
    files: { ...files, [`${QUEUE}/l2-handover.md`]: "# Earlier\n" },
  },
  {
    title: "add an outcome to the digest",
    command: [...verb("digest").split(" "), "--outcome", "B3 7 — merged"],
    files,
  },
  {
    title: "write a return brief",
    command: verb("return-brief"),
    files: { ...files, "data/sitting/.keep": "" },
  },
  {
    title: "make the docket's lasting token",
    command: verb("docket --public-url https://desk.invalid"),
    stopAt: /http:\/\/127|desk\.invalid\//,
    claimsSuccess: prints(/http/),
  },
];
