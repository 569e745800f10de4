import { collect, instant, type Verb } from "@watchbill/shared/cli";

/** A flag that one person with a few agents never needs, so help lists it apart. */
function fleetOption(verb: Verb, flags: string, description: string): ReturnType<Verb["createOption"]> {
  return verb.createOption(flags, description).helpGroup("Fleet options:");
}

export function withStoreFlags(verb: Verb): Verb {
  return verb
    .option("--project-root <dir>", "read this project, not every known one; repeatable", collect)
    .addOption(
      fleetOption(
        verb,
        "--decisions-root <dir>",
        "the folder that holds decisions/ (default: the fleet root)",
      ),
    )
    .addOption(
      fleetOption(verb, "--sessions-root <dir>", "session records (default: sessions/ in the fleet root)"),
    )
    .addOption(fleetOption(verb, "--handover <file>", "the handover to search (default: each project's own)"))
    .addOption(
      fleetOption(
        verb,
        "--preparation <file>",
        "the preparations (default: the fleet root's and each data/sitting/'s)",
      ),
    )
    .addOption(
      fleetOption(verb, "--now <time>", "take this ISO 8601 time as the present").argParser(instant),
    );
}

const LEDGER = [
  "--ledger <file>",
  "where the questions' numbers are kept (default: in the fleet root)",
] as const;

export function withLedgerFlag(verb: Verb): Verb {
  return verb.option(...LEDGER);
}

/** Every flag of `Sources`. */
export function withSourceFlags(verb: Verb): Verb {
  return withStoreFlags(verb)
    .addOption(fleetOption(verb, ...LEDGER))
    .option("--project <name>", "only this project's questions");
}

export function withChoice(verb: Verb, flags: string, description: string, choices: string[]): Verb {
  return verb.addOption(verb.createOption(flags, description).choices(choices));
}

export function withActionFlag(verb: Verb): Verb {
  const actions = ["resume", "restart", "park", "abandon", "close_only"];
  return withChoice(
    verb,
    "--action <action>",
    "what an orchestrator does with the task, where the answer does not say",
    actions,
  );
}

export function withQueueFlags(verb: Verb): Verb {
  return verb
    .option("--project-root <dir>", "the watched project (default: the current one)")
    .option("--queue-dir <dir>", "the watched queue (default: the project's)")
    .option("--now <time>", "take this ISO 8601 time as the present", instant);
}

export function withWatchFlags(verb: Verb): Verb {
  return withLedgerFlag(withQueueFlags(verb)).option("--preparation <file>", "the preparation store");
}
