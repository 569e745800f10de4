#!/usr/bin/env node
import { createProgram, duration, integer, type Verb } from "@watchbill/shared/cli";
import { Option } from "commander";
import { version } from "../package.json";

const program = createProgram("lease-cli", "One owner per role, for agents, timers and shells", version)
  .detailsIn(() => import("./help.ts"))
  .examples("lease-cli lease-run --name nightly-backup -- ./backup.sh", "lease-cli lease-list");

function leaseVerb(name: string, description: string): Verb {
  return program
    .command(name)
    .description(description)
    .requiredOption("--name <name>", "the role, such as watcher-shop")
    .fixedOutput();
}

const SLUG = ["--slug <slug>", "who is asking (default: derived from CLAUDE_PID)"] as const;
const FORCE = ["--force", "act even if someone else holds it; for recovery by the operator"] as const;

leaseVerb("lease-claim", "take a lease, or learn who holds it")
  .option(...SLUG)
  .option("--pid <pid>", "the process whose life keeps the lease (default: CLAUDE_PID)", integer())
  .addOption(
    new Option("--policy <policy>", "what to decide if someone else holds it")
      .choices(["stand-down", "warn-and-proceed"])
      .default("stand-down"),
  )
  .examples(
    "lease-cli lease-claim --name watcher-shop",
    "lease-cli lease-claim --name watcher-shop --slug my-shell --pid $$",
  )
  .runs(() => import("./commands/claim.ts"));

leaseVerb("lease-heartbeat", "renew your lease, and learn whether you still hold it")
  .option(...SLUG)
  .option(...FORCE)
  .examples("lease-cli lease-heartbeat --name watcher-shop")
  .runs(() => import("./commands/heartbeat.ts"));

leaseVerb("lease-release", "give up your lease")
  .option(...SLUG)
  .option(...FORCE)
  .examples(
    "lease-cli lease-release --name watcher-shop",
    "lease-cli lease-release --name watcher-shop --slug operator --force",
  )
  .runs(() => import("./commands/release.ts"));

leaseVerb("lease-run", "hold a lease while a command runs; exits 75 if someone else holds it")
  .argument("<command...>", "the command and its arguments")
  .option("--renew-every <duration>", "the time between heartbeats, at most 1h (default: 1m)", duration)
  .option("--ttl <duration>", "how long other hosts wait after the last heartbeat (default: 2h)", duration)
  .passThroughOptions()
  .examples("lease-cli lease-run --name nightly-backup -- ./backup.sh --full")
  .runs(() => import("./commands/run.ts"));

program
  .command("lease-keep", { hidden: true })
  .requiredOption("--name <name>")
  .requiredOption("--slug <slug>")
  .requiredOption("--renew-every <duration>", "", duration)
  .runs(() => import("./commands/keep.ts"));

leaseVerb("lease-show", "print who holds a lease and how fresh it is")
  .examples("lease-cli lease-show --name watcher-shop")
  .runs(() => import("./commands/show.ts"));

program
  .command("lease-list")
  .description("list every lease")
  .examples("lease-cli lease-list", "lease-cli lease-list --json")
  .runs(() => import("./commands/list.ts"));

program
  .command("lease-reap")
  .description("delete every stale lease")
  .fixedOutput()
  .examples("lease-cli lease-reap")
  .runs(() => import("./commands/reap.ts"));

program.start();
