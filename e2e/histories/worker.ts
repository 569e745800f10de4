// A process that runs one command line after another, through the binaries' own parsers and verbs. Each
// line of stdin is a request. Both output streams end each reply with its exit code.
import { writeSync } from "node:fs";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";
import { Verb } from "@watchbill/shared/cli";

export interface Request {
  argv: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
}

const load = createRequire(process.argv[1] ?? "");
const programs = new Map<string, Verb>();
let exitCode = 0;

Verb.prototype.start = function (this: Verb): void {
  programs.set(this.name(), this);
};
process.exit = ((code: number): void => {
  exitCode = code;
}) as typeof process.exit;

async function serve(): Promise<void> {
  for await (const line of createInterface({ input: process.stdin })) {
    const { argv, cwd, env }: Request = JSON.parse(line);
    const [binary = "", ...args] = argv;
    process.env = env;
    process.chdir(cwd);
    load(`./${binary}.cjs`);
    await programs.get(binary)?.parseAsync(args, { from: "user" });
    process.env.HISTORY_FAULT = "";
    for (const descriptor of [1, 2]) writeSync(descriptor, `#exit ${exitCode}\n`);
  }
}

void serve();
