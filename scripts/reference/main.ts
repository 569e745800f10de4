// Writes the reference into the given folder, from the verbs' declarations and the built MCP server.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { bin } from "../../package.json";
import type { Verb } from "../../packages/shared/src/cli/program.ts";
import { EXIT } from "../../packages/shared/src/errors.ts";
import { page, sentence, table } from "./markdown.ts";
import { mcpPage } from "./mcp.ts";
import { settingsPage } from "./settings.ts";
import { binaryPage, declaredIn } from "./verbs.ts";

const ROOT = join(import.meta.dirname, "../..");

const EXIT_MEANINGS: Record<keyof typeof EXIT, string> = {
  done: "Done",
  failed: "Refused or failed. The JSON is `{error, code}`, often with a `hint`.",
  usage: "Bad usage, even for a verb that otherwise always exits 0",
  askBack: "An answer was asked back",
  held: "Held by someone else, or paused",
  timedOut: "Timed out",
};

function indexPage(programs: Verb[]): string {
  const commands = programs.map((program) => [
    `[\`${program.name()}\`](${program.name()}.md)`,
    sentence(program.description()),
  ]);
  const exits = Object.entries(EXIT_MEANINGS).map(([name, meaning]) => [
    `${EXIT[name as keyof typeof EXIT]}`,
    meaning,
  ]);
  return page(
    "Reference",
    "Most people need only `watchbill`. See also the [MCP tools](mcp.md), the [settings and environment variables](settings.md), and the [file formats](../formats.md).",
    table(["Command", "Job"], commands),
    "## Every command",
    "Results go to stdout, and everything else to stderr. Most verbs print a summary on a terminal, and one JSON value in a pipe. Those that print lines of a fixed form do so in a pipe too. Every verb takes `--json`.",
    "`-` in place of a file or a long text means stdin. Repeat a flag to make a list. Flags cannot be abbreviated. A duration is a number with `s`, `m`, `h` or `d`.",
    table(["Exit", "Meaning"], exits),
  );
}

const [folder] = process.argv.slice(2);
if (folder === undefined) throw new Error("give the folder to write, such as docs/reference");

const programs: Verb[] = [];
for (const built of new Set([bin.watchbill, ...Object.values(bin)])) {
  programs.push(await declaredIn(join(ROOT, dirname(built), "../src/bin.ts")));
}
const pages = {
  README: indexPage(programs),
  mcp: await mcpPage(join(ROOT, bin["escalation-queue"])),
  settings: settingsPage(join(ROOT, "packages/shared/src/settings.ts")),
  ...Object.fromEntries(programs.map((program) => [program.name(), binaryPage(program)])),
};
mkdirSync(folder, { recursive: true });
for (const [name, text] of Object.entries(pages)) writeFileSync(join(folder, `${name}.md`), text);
