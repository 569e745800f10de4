import { PROJECT_ROOT_FLAG, type Verb } from "@watchbill/shared/cli";
import type { QueueOptions } from "@watchbill/storage";

export interface AskingOptions extends QueueOptions {
  /** The program that was called. */
  binary: string;
}

/** `watchbill` prints the reply alone. `escalation-queue` has always printed the record. */
export function printsRecords({ binary }: AskingOptions): boolean {
  return binary !== "watchbill";
}

/** Declares a verb with the flags that choose its queue. */
export function queueVerb(program: Verb, usage: string, description: string): Verb {
  return program
    .command(usage)
    .description(description)
    .option("--queue-dir <dir>", "the queue's folder (default: this project's queue)")
    .option(...PROJECT_ROOT_FLAG);
}

export function withRouteFlags(verb: Verb): Verb {
  verb.option("--server <url>", "close through this MCP server (default: the orchestrator's, if any)");
  verb.option("--server-token-file <file>", "a file that holds that server's bearer token");
  const direct = verb.createOption(
    "--direct",
    "write an orchestrator's queue anyway; its tasks will not resume",
  );
  return verb.addOption(direct.conflicts("server"));
}
