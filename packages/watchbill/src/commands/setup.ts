import { createInterface } from "node:readline";
import { offerPhone } from "@watchbill/phone/offer";
import { isTerminal, lines, note, type Outcome, warn, writeStdout } from "@watchbill/shared/cli";
import { writeStderr } from "@watchbill/shared/cli/streams";
import { EXIT, WatchbillError } from "@watchbill/shared/errors";
import { type Planned, planClients, type Wish } from "../setup/clients.ts";
import { describePlan, otherClientsEntry, withTilde } from "../setup/describe.ts";
import { copyFolder, copyProgram, hasCopy, needsCopy, programPath, removeCopy } from "../setup/program.ts";

interface Options extends Wish {
  yes?: boolean;
  json?: boolean;
}

export async function run(options: Options): Promise<Outcome> {
  const { remove = false, yes, json } = options;
  const planned = planClients(options);
  const changed = planned.flatMap(({ plan }) => plan?.changes.map(({ path }) => path) ?? []);
  const failed = planned.some(({ failure }) => failure !== undefined);
  const preview = planned.flatMap((each) => describeClient(each, remove));
  if (needsCopy() && !hasCopy() && !remove)
    preview.push(`Copy Watchbill from npx's cache to ${withTilde(copyFolder())}`);
  for (const each of planned) reportTrouble(each);
  const mustAsk = changed.length > 0 && !yes;
  if (mustAsk) {
    (json ? writeStderr : writeStdout)(`${preview.join("\n")}\n`);
    if (!(await confirm("Make these changes?"))) {
      throw new WatchbillError("declined", "nothing was changed", { hint: "To go ahead, add --yes." });
    }
  }

  if (!remove) copyProgram();
  // A client may have saved its settings while the person was reading.
  for (const { plan } of mustAsk ? planClients(options) : planned) plan?.apply(remove);
  if (remove && !failed) removeCopy();

  const clients = planned.map(({ client, failure }) => ({
    name: client.name,
    folder: client.folder,
    failure,
  }));
  const summary = remove ? afterRemoval(changed, failed) : afterSetup(planned, changed);
  const mayAsk = !yes && !json && isTerminal("stdin");
  if (!remove) summary.push(...(await offerPhone(mayAsk ? { confirm, prompt } : undefined)));
  return {
    output: lines([...(mustAsk ? [] : preview), ...summary], {
      clients,
      changed,
      other_clients: otherClientsEntry(),
    }),
    exitCode: failed ? EXIT.failed : EXIT.done,
  };
}

function describeClient({ client, plan }: Planned, remove: boolean): string[] {
  if (plan === undefined) return [];
  if (plan.changes.length > 0) return [`${client.name}:`, ...describePlan(plan)];
  return remove ? [] : [`${client.name} is already set up.`];
}

function reportTrouble(planned: Planned): void {
  if (planned.failure === undefined) {
    for (const obstacle of planned.obstacles)
      warn(`${planned.client.name} will not work fully while ${obstacle}`);
    return;
  }
  note(`error: ${planned.failure}`);
  if (planned.hint !== undefined) note(planned.hint);
}

async function confirm(question: string): Promise<boolean> {
  return /^y(es)?$/i.test((await prompt(`\n${question} [y/N]`)) ?? "");
}

/** Undefined at the end of the input. */
async function prompt(question: string): Promise<string | undefined> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  writeStderr(`${question} `);
  const { value: line } = await terminal[Symbol.asyncIterator]().next();
  terminal.close();
  if (line === undefined) writeStderr("\n");
  return line?.trim();
}

function afterRemoval(changed: readonly string[], failed: boolean): string[] {
  if (failed) return ["\nNot everything was removed."];
  return [
    changed.length > 0 ? "\nRemoved. Your questions and answers are kept." : "There was nothing to remove.",
  ];
}

function afterSetup(planned: readonly Planned[], changed: readonly string[]): string[] {
  // After npx, there is no `watchbill` on the PATH.
  const program = needsCopy() ? withTilde(programPath()) : "watchbill";
  const done = `\nDone. In new sessions, agents can ask without a prompt. Answer with \`${program} sit\`.`;
  const attendedOnly =
    "The permission prompts of Codex and `claude -p` reach you only after `setup --unattended`.";
  return [
    ...(planned.length === 0 ? ["Neither Claude Code nor Codex was found."] : []),
    ...(changed.length > 0 ? [done] : []),
    ...(changed.length > 0 && !planned.some(({ plan }) => plan?.record.unattended) ? [attendedOnly] : []),
    "\nFor any other MCP client, paste this into its settings:",
    JSON.stringify(otherClientsEntry()),
  ];
}
