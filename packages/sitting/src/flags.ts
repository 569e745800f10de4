import { collect, instant, type Verb } from "@watchbill/shared/cli";

export function withStoreFlags(verb: Verb): Verb {
  return verb
    .option("--project-root <dir>", "read this project, not every known one; repeatable", collect)
    .option("--decisions-root <dir>", "the folder that holds decisions/ (default: the fleet root)")
    .option("--sessions-root <dir>", "session records (default: sessions/ in the fleet root)")
    .option("--handover <file>", "the handover to search (default: each project's own)")
    .option("--preparation <file>", "the preparation store")
    .option("--now <time>", "take this ISO 8601 time as the present", instant);
}

export function withLedgerFlag(verb: Verb): Verb {
  return verb.option(
    "--ledger <file>",
    "the sitting's numbers (default: the current ledger in the fleet root)",
  );
}

/** Every flag of `Sources`. */
export function withSourceFlags(verb: Verb): Verb {
  return withLedgerFlag(withStoreFlags(verb)).option("--project <name>", "only this project's items");
}

export function withChoice(verb: Verb, flags: string, description: string, choices: string[]): Verb {
  return verb.addOption(verb.createOption(flags, description).choices(choices));
}

export function withActionFlag(verb: Verb): Verb {
  const actions = ["resume", "restart", "park", "abandon", "close_only"];
  return withChoice(verb, "--action <action>", "for answers whose option names no action", actions);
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
