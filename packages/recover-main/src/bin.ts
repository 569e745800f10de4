#!/usr/bin/env node
import { createProgram, PROJECT_ROOT_FLAG } from "@watchbill/shared/cli";
import { version } from "../package.json";

createProgram("recover-main", "Move a red main branch back to a good commit, once and safely", version)
  .detailsIn(() => import("./help.ts"))
  .requiredOption("--target-sha <commit>", "the good commit to move main to")
  .requiredOption("--expected-main <sha>", "the commit that main is at now, in hex; otherwise nothing moves")
  .option(...PROJECT_ROOT_FLAG)
  .option("--config <file>", "the orchestrator config (default: the project's, if it has one)")
  .option("--main-branch <name>", "the branch to move (default: the config's, else main)")
  .option("--allow-non-ancestor", "accept a target that is not in main's history, as an undo needs")
  .option("--revert", "for a main that has been pushed: add one commit with the target's files instead")
  .option("--dry-run", "make the checks and list the commits that would leave main, changing nothing")
  .examples(
    "recover-main --target-sha 1a2b3c4 --expected-main 9f8e7d6 --dry-run",
    "recover-main --target-sha 1a2b3c4 --expected-main 9f8e7d6",
    "recover-main --target-sha 1a2b3c4 --expected-main 9f8e7d6 --revert",
  )
  .fixedOutput()
  .runs(() => import("./commands/recover.ts"))
  .start();
