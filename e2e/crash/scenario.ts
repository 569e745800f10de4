import type { FileMap, Finished, Sandbox } from "@watchbill/testkit";

export interface Command {
  argv: string[];
  input?: string;
  /** For a server: it is stopped once it has printed this. */
  stopAt?: RegExp;
}

/** One call of a verb that writes, and the files that it meets. */
export interface Scenario {
  title: string;
  /** Split at spaces, so a value that holds one goes in a list. `$NAME` is a variable of the sandbox. */
  command: string | string[];
  input?: string;
  stopAt?: RegExp;
  /** From the project's folder. */
  files?: FileMap;
  arrange?: (box: Sandbox) => unknown;
  /** It gets a push server, at `$TOPIC`. */
  pushes?: true;

  /** For a verb that exits 0 even when its write fails. Otherwise the exit code or the usual output counts. */
  claimsSuccess?: (run: Finished) => boolean;
  /** How a retry may say that there is nothing left to do. */
  alreadyDone?: RegExp;
  /** What the caller must hear from the run or its retry, whatever happens. */
  delivers?: RegExp;
  /** The verb adds something each time, so a retry of a run that got through counts twice. */
  countsTwice?: true;
  /** For a verb whose retry is a new request: the files that must not remain, in place of a comparison. */
  leavesNo?: (path: string, contents: string) => boolean;
  /** The counter that its id comes from. A run that is cut short may use up a number. */
  counter?: string;
  /** A file that is deleted and then made anew. */
  recreates?: string;
  /** Files whose loss is harmless, and which are not synced for that reason. */
  expendable?: RegExp;
  /** What it stores is out of date after a restart, so a retry need not sync what it finds. */
  perishable?: true;
  /** A stored view that follows the stores only when this is run, and is compared after it. */
  refreshedBy?: string;
  /** The routine command that takes what a retry leaves, once that is an hour old. */
  housekeeping?: Command;
}

export function commandOf({ command, input, stopAt }: Scenario, env: NodeJS.ProcessEnv = {}): Command {
  const words = typeof command === "string" ? command.split(" ") : command;
  const argv = words.map((word) => (word.startsWith("$") ? (env[word.slice(1)] ?? word) : word));
  return { argv, input, stopAt };
}

/** No handshake comes first, so that the first thing printed is the result. */
export function mcpCall(name: string, args: object): string {
  return `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: args } })}\n`;
}

export function prints(pattern: RegExp): (run: Finished) => boolean {
  return ({ stdout }) => pattern.test(stdout);
}

export function endsWithoutWarning(code: number = 0): (run: Finished) => boolean {
  return ({ exitCode, stderr }) => exitCode === code && !stderr.includes("WARNING");
}
