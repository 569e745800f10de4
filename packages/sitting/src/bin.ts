#!/usr/bin/env node
import { pushAfterWrites } from "@watchbill/push/background";
import { collect, createProgram, instant } from "@watchbill/shared/cli";
import { version } from "../package.json";
import { confinementRefusal } from "./confinement.ts";
import {
  withActionFlag,
  withChoice,
  withLedgerFlag,
  withQueueFlags,
  withSourceFlags,
  withStoreFlags,
  withWatchFlags,
} from "./flags.ts";
import { addAnswer, addDocket, addSit } from "./verbs.ts";

const program = createProgram(
  "prepare-sitting",
  "List every open question by number, and get each answer to whoever asked",
  version,
)
  .detailsIn(() => import("./help.ts"))
  .examples("prepare-sitting brief", "prepare-sitting answer 1=B '2=:my own ruling'");

const brief = program.command("brief");
withSourceFlags(brief)
  .description("list every open question, numbered")
  .option("--apply-closes", "list what has already been ruled and done as ready to close")
  .option("--peek", "write nothing, so that this does not count as what the operator has read")
  .option("--multi-sitting", "recommend the docket page however few the items are")
  .addOption(
    brief.createOption("--docket-json", "print the numbered list as rows of a form").conflicts("json"),
  )
  .examples("prepare-sitting brief", "prepare-sitting brief --project shop --json")
  .fixedOutput()
  .runs(() => import("./commands/brief.ts"));

addAnswer(program);

withActionFlag(withSourceFlags(program.command("apply")))
  .description("carry out the answers that are on record, or finish an interrupted run")
  .argument("[numbers...]", "only these items (default: all)")
  .option("--apply-closes", "also close what has already been ruled and done")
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
  .description("start the list afresh; open questions keep their numbers")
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

addSit(program);

addDocket(program);

withStoreFlags(program.command("return-brief"))
  .description("write one page for a person who has been away: what needs them, and what happened")
  .option("--output <file>", "default: data/return-brief.md beside a data/sitting/, else in the fleet root")
  .option("--ledger-out <file>", "the nightly ledger, which is also its own seed")
  .option("--window-days <days>", "how far back to look", "1")
  .examples("prepare-sitting return-brief", "prepare-sitting return-brief --window-days 3")
  .fixedOutput()
  .runs(() => import("./commands/return-brief.ts"));

withQueueFlags(program.command("posture"))
  .description("say whether a person is attending or away, and whether a brief is due")
  .option("--human-turn", "record that the person has just spoken")
  .option("--away", "record that the person said they will be away")
  .examples(
    "prepare-sitting posture",
    "prepare-sitting posture --human-turn",
    "prepare-sitting posture --away",
  )
  .runs(() => import("@watchbill/watch-shift/commands/posture"));

program
  .command("prompt-hook")
  .description("record a human turn if this session is the watcher; reads a UserPromptSubmit event on stdin")
  .examples("prepare-sitting prompt-hook < event.json")
  .fixedOutput()
  .runs(() => import("@watchbill/agent-hooks/commands/prompt-hook"));

const handover = withWatchFlags(program.command("handover"));
handover
  .description("write down what this watcher knows, or compare a predecessor's handover with the present")
  .option("--reason <text>", "why the session is stopping")
  .option("--slug <slug>", "the lease's slug (default: that of the watcher lease that the caller holds)")
  .option(
    "--note <section=text>",
    "add to pins, holds, in_flight, untriaged, decisions, rulings or traps; repeatable",
    collect,
  )
  .option("--notes <file>", "the same as JSON, a list of texts for each section; - is stdin")
  .addOption(
    handover
      .createOption("--reconcile", "write nothing: say what is unchanged, changed, gone and new")
      .conflicts(["reason", "slug", "note", "notes"]),
  )
  .examples(
    "prepare-sitting handover --reason 'low context' --note 'traps=The nightly job reports in local time'",
    "prepare-sitting handover --reconcile",
  )
  .runs(() => import("@watchbill/watch-shift/commands/handover"));

withWatchFlags(program.command("digest"))
  .description("rewrite the list of waiting items, and keep the gate's outcome lines")
  .option("--outcome <line>", "add a line of the form 'B3 <task> — <what happened>'; repeatable", collect)
  .examples("prepare-sitting digest", "prepare-sitting digest --outcome 'B3 42 — aborted: main moved'")
  .runs(() => import("@watchbill/watch-shift/commands/digest"));

program.hook("preAction", (_program, verb) => {
  const refusal = confinementRefusal(verb.name(), verb.opts());
  if (refusal !== undefined) verb.error(`error: under SITTING_NIGHTLY_CONFINED, ${refusal}`);
});

pushAfterWrites();
program.start();
