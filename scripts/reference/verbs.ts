import { Verb } from "../../packages/shared/src/cli/program.ts";
import { code, list, page, prose, sentence, table } from "./markdown.ts";

/** Runs a `bin.ts` for its declarations, in place of a command line. */
export async function declaredIn(binFile: string): Promise<Verb> {
  const started: Verb[] = [];
  Verb.prototype.start = function (this: Verb): void {
    started.push(this);
  };
  // A program declares every verb's flags only when no one verb is called.
  process.argv.splice(2, Number.POSITIVE_INFINITY, "help");
  await import(binFile);
  const [program] = started;
  if (program === undefined) throw new Error(`${binFile} starts no program`);
  await program.loadDetails();
  return program;
}

/** A verb with no description is one that only the product calls. */
function verbsUnder(parent: Verb): Verb[] {
  const verbs = (parent.commands as Verb[]).filter((verb) => verb.description() !== "");
  return verbs.flatMap((verb) => [verb, ...verbsUnder(verb)]);
}

function pathOf(verb: Verb): string {
  return verb.parent?.parent ? `${verb.parent.name()} ${verb.name()}` : verb.name();
}

function describe(verb: Verb): string[] {
  const help = verb.createHelp();
  const { output = [], notes = [], exits = {} } = verb.details;
  const positionals = verb.registeredArguments.filter(({ description }) => description !== "");
  const flags = verb.options.filter(({ long }) => long !== "--json" && long !== "--version");
  const rows = [
    ...positionals.map((argument) => [code(argument.name()), prose(help.argumentDescription(argument))]),
    ...flags.map((flag) => [code(flag.flags), prose(help.optionDescription(flag))]),
  ];
  return [
    sentence(verb.description()),
    verb.exampleLines.length > 0 ? ["```sh", ...verb.exampleLines, "```"].join("\n") : "",
    table(["Takes", "Meaning"], rows),
    ...(output.length > 0 ? ["Output:", list(output.map(prose))] : []),
    ...(notes.length > 0 ? ["Notes:", list(notes.map(prose))] : []),
    table(
      ["Exit", "Meaning"],
      Object.entries(exits).map(([exit, meaning]) => [exit, prose(meaning)]),
    ),
  ];
}

export function binaryPage(program: Verb): string {
  const verbs = verbsUnder(program);
  const links = verbs.map(pathOf).map((path) => `[${path}](#${path.replace(" ", "-")})`);
  return page(
    program.name(),
    ...describe(program),
    "[The common output and exit codes](README.md#every-command) apply unless this page gives others.",
    links.length > 0 ? `Verbs: ${links.join(", ")}.` : "",
    ...verbs.flatMap((verb) => [`## ${pathOf(verb)}`, ...describe(verb)]),
  );
}
