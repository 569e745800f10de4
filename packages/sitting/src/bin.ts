#!/usr/bin/env node
import { collect, createProgram, instant, type Verb } from "@watchbill/shared/cli";
import { version } from "../package.json";
import { confinementRefusal } from "./confinement.ts";
import { withLedgerFlag, withSourceFlags } from "./flags.ts";
import { declareSurfaceVerbs } from "./surface-verbs.ts";

const program = createProgram("prepare-sitting", "Every open question in one numbered brief", version);

function withChoice(verb: Verb, flags: string, description: string, choices: string[]): Verb {
  return verb.addOption(verb.createOption(flags, description).choices(choices));
}

function withActionFlag(verb: Verb): Verb {
  const actions = ["resume", "restart", "park", "abandon", "close_only"];
  return withChoice(verb, "--action <action>", "for answers whose option names no action", actions);
}

const brief = program.command("brief");
withSourceFlags(brief)
  .description("list every open question, numbered")
  .option("--apply-closes", "list items that pass all six gates as closes, with their payloads")
  .option("--multi-sitting", "recommend the docket page however few the items are")
  .addOption(
    brief.createOption("--docket-json", "print the numbered list as rows of a form").conflicts("json"),
  )
  .examples("prepare-sitting brief", "prepare-sitting brief --project shop --json")
  .fixedOutput()
  .runs(() => import("./commands/brief.ts"));

withActionFlag(withSourceFlags(program.command("answer")))
  .description("answer items of the brief by number, and get each answer to whoever asked")
  .argument(
    "<answers...>",
    "N=LABEL[:note], N=:free text or N=dismiss[:reason]; /ACTION may follow the label",
  )
  .examples(
    "prepare-sitting answer 1=B '2=A:after the release' '3=:my own ruling' 4=dismiss",
    "prepare-sitting answer 5=A/restart",
  )
  .runs(() => import("./commands/answer.ts"));

withActionFlag(withSourceFlags(program.command("apply")))
  .description("carry out the answers that are on record, or finish an interrupted run")
  .argument("[numbers...]", "only these items (default: all)")
  .option("--apply-closes", "also close the items that pass all six gates")
  .examples("prepare-sitting apply", "prepare-sitting apply --action resume --apply-closes")
  .runs(() => import("./commands/apply.ts"));

withChoice(
  withActionFlag(withSourceFlags(program.command("resolve-answers"))),
  "--source <surface>",
  "where the answers were given; not stored",
  ["terminal", "docket"],
)
  .description("check answers against the brief and put them on record, for apply")
  .requiredOption(
    "--answer <token>",
    "N=LABEL[:note], N=:free text or N=dismiss[:reason]; repeatable",
    collect,
  )
  .examples("prepare-sitting resolve-answers --answer 1=B --answer '2=A:after the release'")
  .fixedOutput()
  .runs(() => import("./commands/resolve-answers.ts"));

program
  .command("record")
  .description("store preparations: options, ramifications and a recommendation for an item")
  .requiredOption("--from <file>", "one JSON object or a list of them; - reads stdin")
  .option("--preparation <file>", "the store (default: in data/sitting/ if it exists, else the fleet root)")
  .examples("prepare-sitting record --from prepared.json")
  .fixedOutput()
  .runs(() => import("./commands/record.ts"));

withLedgerFlag(program.command("new-sitting"))
  .description("begin a sitting, overwriting its ledger")
  .option("--seed <file>", "a ledger whose open items keep their numbers")
  .option("--now <time>", "take this ISO 8601 time as the present", instant)
  .examples(
    "prepare-sitting new-sitting",
    "prepare-sitting new-sitting --ledger data/sitting/ledger-day.json --seed data/sitting/ledger-nightly.json",
  )
  .fixedOutput()
  .runs(() => import("./commands/new-sitting.ts"));

withLedgerFlag(program.command("summary"))
  .description("count the items presented and answered in a sitting")
  .examples("prepare-sitting summary")
  .fixedOutput()
  .runs(() => import("./commands/summary.ts"));

program
  .command("route-finding")
  .description("print the call that passes a finding to a task: an addition, or a follow-up task")
  .requiredOption("--task-id <id>", "the task that the finding is for")
  .requiredOption("--escalation-id <id>", "the escalation that it came from")
  .requiredOption("--text <text>", "the finding; - reads stdin")
  .option("--project-root <dir>", "the task's project (default: this one)")
  .examples(
    "prepare-sitting route-finding --task-id 14 --escalation-id esc-12-1 --text 'It drops the last row'",
  )
  .runs(() => import("./commands/route-finding.ts"));

declareSurfaceVerbs(program);

program.hook("preAction", (_program, verb) => {
  const refusal = confinementRefusal(verb.name(), verb.opts());
  if (refusal !== undefined) verb.error(`error: under SITTING_NIGHTLY_CONFINED, ${refusal}`);
});

program.start();
