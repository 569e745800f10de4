import { readdirSync } from "node:fs";
import { BIN_DIR, sandbox } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { commandOf } from "./scenario.ts";
import { SCENARIOS } from "./scenarios/index.ts";

/** Verbs that store nothing on this machine. Some change GitHub, under an empty lock file. */
const STORE_NOTHING = {
  admission: "walk take start route set-status report",
  "attend-queue": "view answer ratify decline triage escalate claim renew-lease release reclaim telemetry",
  "b3-gate": "anchor check",
  "decision-registry": "list-decisions",
  "escalation-queue": "list show",
  "lease-cli": "lease-show lease-list",
  "prepare-sitting": "summary route-finding",
  "queue-audit": "member-chain shadow-rulings invariants",
  watchbill: "doctor history",
  "watchbill db": "init import",
  "watchbill hook": "before-ask before-shell",
};

const WALKED_ELSEWHERE = [
  // It needs a person at a terminal, and writes only through the code of `brief` and `answer`.
  "prepare-sitting sit",
  // It needs a database, and writes a new folder that nothing else reads.
  "watchbill db export",
  // It deletes one empty file.
  "watchbill hook after-tool",
  // It only syncs the pushes, as every writing verb does.
  "watchbill hook after-kill",
  // The same code as the older binaries' verbs of these names.
  ..."answer ask docket notify sit wait withdraw".split(" ").map((verb) => `watchbill ${verb}`),
  "watchbill hook prompt",
];

/** Those that have verbs of their own. `watchbill --help` does not show the hooks. */
const GROUPS = ["watchbill db", "watchbill hook"];

async function verbsOf(box, group) {
  const [binary, ...words] = group.split(" ");
  const { stdout } = await box.run(binary, [...words, "--help"]);
  const listing = /^Commands:\n((?: .*\n)+)/m.exec(stdout)?.[1];
  if (listing === undefined) return [group];
  return listing
    .match(/(?<=^ {2})\S+/gm)
    .map((verb) => `${group} ${verb}`)
    .filter((verb) => !verb.endsWith(" help") && !GROUPS.includes(verb));
}

test("every verb has a crash scenario, or is listed as storing nothing", async () => {
  const box = sandbox();
  const verbs = (
    await Promise.all([...readdirSync(BIN_DIR), ...GROUPS].map((group) => verbsOf(box, group)))
  ).flat();
  const commands = SCENARIOS.map((scenario) => `${commandOf(scenario).argv.join(" ")} `);
  const unwalked = verbs.filter((verb) => !commands.some((command) => command.startsWith(`${verb} `)));
  const listed = Object.entries(STORE_NOTHING).flatMap(([binary, names]) =>
    names.split(" ").map((name) => `${binary} ${name}`),
  );
  expect(unwalked.sort()).toEqual([...listed, ...WALKED_ELSEWHERE].sort());
});
