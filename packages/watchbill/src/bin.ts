#!/usr/bin/env node
import { addHooks } from "@watchbill/agent-hooks/verbs";
import { addAsk, addWait, addWithdraw } from "@watchbill/escalation-queue/verbs";
import { addNotify } from "@watchbill/phone/verbs";
import { pushAfterWrites } from "@watchbill/push/background";
import { createProgram } from "@watchbill/shared/cli";
import { addAnswer, addDocket, addHistory, addSit } from "@watchbill/sitting/verbs";
import { version } from "../package.json";
import { addDb } from "./db/verbs.ts";
import { addDoctor, addMcp, addSetup, addWaiting } from "./verbs.ts";

// Commander's own default verb would take a mistyped verb for an argument.
if (/^(?:$|--(?!help$|version$))/.test(process.argv[2] ?? "")) process.argv.splice(2, 0, "waiting");

const program = createProgram(
  "watchbill",
  "Your agents' questions in one place. With no command, shows what is waiting.",
  version,
)
  .detailsIn(() => import("./help.ts"))
  .helpCommand(false)
  .examples("watchbill setup", "watchbill sit");

for (const add of [addSit, addAnswer, addDocket, addHistory, addNotify, addAsk, addWait, addWithdraw, addDb])
  add(program);

for (const add of [addSetup, addDoctor, addWaiting, addMcp, addHooks]) add(program);

// The list of verbs must fit one screen, so it gives only the first clause of each description.
program.configureHelp({
  ...program.configureHelp(),
  subcommandTerm: (verb) => verb.name(),
  subcommandDescription: (verb) => verb.summary() || verb.description().replace(/[,;:] .*/, ""),
});

pushAfterWrites();
program.start();
