#!/usr/bin/env node
import { createProgram } from "@watchbill/shared/cli";
import { version } from "../package.json";
import { withLedgerFlag } from "./flags.ts";

const program = createProgram("prepare-sitting", "Every open question in one numbered brief", version);

withLedgerFlag(program.command("summary"))
  .description("count the items presented and answered in a sitting")
  .examples("prepare-sitting summary")
  .fixedOutput()
  .runs(() => import("./commands/summary.ts"));

program.start();
