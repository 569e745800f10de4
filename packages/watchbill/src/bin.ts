#!/usr/bin/env node
import { addAsk, addNotify, addWait, addWithdraw } from "@watchbill/escalation-queue/verbs";
import { createProgram } from "@watchbill/shared/cli";
import { addAnswer, addDocket, addSit } from "@watchbill/sitting/verbs";
import { version } from "../package.json";
import { addDb } from "./db/verbs.ts";

const program = createProgram(
  "watchbill",
  "Carries your agents' questions to you, and your answers back",
  version,
).examples("watchbill sit", "watchbill answer 1=B");

for (const add of [addSit, addAnswer, addDocket, addNotify, addAsk, addWait, addWithdraw, addDb])
  add(program);

program.start();
