#!/usr/bin/env node
import { createProgram } from "@watchbill/shared/cli";
import { version } from "../package.json";

const program = createProgram("escalation-queue", "File, read and close escalations", version);
program.start();
