#!/usr/bin/env node
import { createProgram } from "@watchbill/shared/cli";
import { version } from "../package.json";

const program = createProgram("decision-registry", "Decisions parked for a person", version);

program
  .command("close-decision")
  .description("close a decision, with the evidence for closing it")
  .requiredOption("--id <id>", "the stored id, as write-decision printed it")
  .requiredOption("--state <state>", "answered or dropped")
  .requiredOption("--evidence <text>", "why it is closed; - reads stdin")
  .requiredOption("--project <name>", "must be the record's project")
  .requiredOption("--escalations-dir <dir>", "must be the record's queue")
  .option("--root <dir>", "the fleet root to use")
  .examples(
    "decision-registry close-decision --id shop-esc-7-1 --state answered --evidence 'Ship on Monday' --project shop --escalations-dir data/escalations",
  )
  .fixedOutput()
  .runs(() => import("./commands/close-decision.ts"));

program.start();
