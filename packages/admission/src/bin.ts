#!/usr/bin/env node
import { collect, createProgram, integer } from "@watchbill/shared/cli";
import { Argument, Option } from "commander";
import { version } from "../package.json";
import { SETTABLE_STATUSES } from "./issue.ts";
import { withSettings, withWalk } from "./options.ts";

const program = createProgram(
  "admission",
  "Start ready issues as work slots come free: on Dispatch if DISPATCH_URL and LEGION_DAEMON_URL are set, else on GitHub",
  version,
)
  .detailsIn(() => import("./help.ts"))
  .examples("admission walk --cap 3 --scope all", "admission take 12 --cap 3");

withWalk(program.command("walk"))
  .description("count the free slots and find the issues to fill them, with the reason for each skip")
  .addOption(
    new Option("--limit <n>", "find this many candidates, however many slots are free")
      .argParser(integer(1))
      .conflicts("take"),
  )
  .examples("admission walk --cap 3", "admission walk --cap 3 --scope all --take")
  .runs(() => import("./commands/walk.ts"));

withSettings(program.command("take"))
  .description("check each issue again, then comment on it and label it for the agents")
  .argument("<key...>", "issues whose open questions you have judged, in the order to take them")
  .examples("admission take 12 15 --cap 3", "admission take SHOP-12 --design-gate root-issues")
  .runs(() => import("./commands/take.ts"));

withSettings(program.command("start"))
  .description("list what happened while no controller ran")
  .examples("admission start", "admission start --cap 3 --state-file state.json")
  .runs(() => import("./commands/start.ts"));

withWalk(program.command("route"))
  .description("check a wake against the current state, and say what it calls for")
  .argument("<wake...>", "KIND on KEY, with any JSON payload after it; - reads it from stdin")
  .option("--slack-channel <id>", "a channel whose mentions are answered (repeatable)", collect)
  .examples("admission route held on SHOP-4", "admission route tick --scope all --take")
  .runs(() => import("./commands/route.ts"));

withSettings(program.command("set-status"))
  .description("admit or park an issue, or print the legion tool call that does")
  .argument("<key>", "the issue")
  .addArgument(new Argument("<status>", "where it goes").choices(SETTABLE_STATUSES))
  .examples("admission set-status 12 backlog", "admission set-status SHOP-9 todo --operator-token-file token")
  .runs(() => import("./commands/set-status.ts"));

withSettings(program.command("report"))
  .description("write the daily report")
  .option("--post", "post it, unless today's is already there")
  .option("--walk <file>", "include this turn's walk: the JSON of walk or route; - is stdin")
  .examples("admission report --cap 3", "admission report --post --walk walk.json")
  .runs(() => import("./commands/report.ts"));

program.start();
