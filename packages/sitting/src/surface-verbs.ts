import { collect, instant, integer, type Verb } from "@watchbill/shared/cli";
import { withLedgerFlag, withSourceFlags, withStoreFlags } from "./flags.ts";

/** The verbs that face a person, and those that keep a watcher's memory. */
export function declareSurfaceVerbs(program: Verb): void {
  withSourceFlags(program.command("sit"))
    .description("answer the open questions in this terminal, one at a time")
    .examples("prepare-sitting sit", "prepare-sitting sit --project shop")
    .runs(() => import("./commands/sit.ts"));

  withSourceFlags(program.command("docket"))
    .description("answer the open questions on a local page, whose address is printed")
    .option("--port <number>", "the port on 127.0.0.1; 0 picks a free one", integer(0, 65_535), 0)
    .option("--public-url <url>", "the address of your own private tunnel to that port")
    .examples(
      "prepare-sitting docket",
      "prepare-sitting docket --port 7420 --public-url https://desk.example.net",
    )
    .fixedOutput()
    .runs(() => import("./commands/docket.ts"));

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
    .runs(() => import("./commands/posture.ts"));

  program
    .command("prompt-hook")
    .description(
      "record a human turn if this session is the watcher; reads a UserPromptSubmit event on stdin",
    )
    .examples("prepare-sitting prompt-hook < event.json")
    .fixedOutput()
    .runs(() => import("./commands/prompt-hook.ts"));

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
    .runs(() => import("./commands/handover.ts"));

  withWatchFlags(program.command("digest"))
    .description("rewrite the list of waiting items, and keep the gate's outcome lines")
    .option("--outcome <line>", "add a line of the form 'B3 <task> — <what happened>'; repeatable", collect)
    .examples("prepare-sitting digest", "prepare-sitting digest --outcome 'B3 42 — aborted: main moved'")
    .runs(() => import("./commands/digest.ts"));
}

function withQueueFlags(verb: Verb): Verb {
  return verb
    .option("--project-root <dir>", "the watched project (default: the current one)")
    .option("--queue-dir <dir>", "the watched queue (default: the project's)")
    .option("--now <time>", "take this ISO 8601 time as the present", instant);
}

function withWatchFlags(verb: Verb): Verb {
  return withLedgerFlag(withQueueFlags(verb)).option("--preparation <file>", "the preparation store");
}
