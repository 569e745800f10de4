import { forEachChild, parse } from "unbash";
import { BINARIES } from "./help.ts";

/** Programs whose arguments end in another command. */
const LAUNCHERS = ["env", "exec", "nohup", "npx", "timeout", "xargs"];

/** Verbs that `--help` leaves out, so that it fits one screen. */
const UNLISTED = ["watchbill waiting", "watchbill mcp", "watchbill hook"];

/** The words of every simple command in a script, including those in pipes, loops and substitutions. */
export function commandsIn(script) {
  const commands = [];
  const visit = (node) => {
    if (node.type === "Command" && node.name) {
      commands.push([node.name, ...node.args].map((word) => (word.type === "Word" ? word.value : word.text)));
    }
    forEachChild(node, visit);
  };
  visit(parse(script));
  return commands;
}

/** The command lines that a JSON config starts, as a hook's or an MCP server's does. */
export function commandsInConfig(value) {
  if (typeof value !== "object" || value === null) return [];
  if (typeof value.command !== "string") return Object.values(value).flatMap(commandsInConfig);
  return value.args ? [[value.command, ...value.args]] : commandsIn(value.command);
}

const isPlaceholder = (word) => /^\$|^[A-Z_]+$|…/.test(word);

/**
 * What the real binary would reject in a command line. Another program's has no faults.
 * Prose may name a verb or a flag and leave out the rest, so only a `whole` line must be complete.
 */
export async function faultsIn(words, helpFor, whole) {
  const start = LAUNCHERS.includes(words[0]) ? words.findIndex((word) => BINARIES.includes(word)) : 0;
  if (!BINARIES.includes(words[start])) return [];
  const [binary, ...rest] = words.slice(start);

  let help = await helpFor(binary);
  const path = [];
  if (binary === "watchbill" && /^(?:$|--(?!help))/.test(rest[0] ?? "")) rest.unshift("waiting");
  while (help.verbs.length > 0 && !rest[0]?.startsWith("-")) {
    const verb = rest.shift();
    if (verb === undefined || isPlaceholder(verb)) return whole ? ["no verb"] : [];
    path.push(verb);
    const isKnown = help.verbs.includes(verb) || UNLISTED.includes([binary, ...path].join(" "));
    if (!isKnown) return [`no such verb: ${verb}`];
    help = await helpFor(binary, ...path);
  }

  const { faults, given, positionals } = readArguments(rest, help, whole);
  if (help.wraps) faults.push(...(await faultsIn(positionals, helpFor, whole)));
  if (!whole || rest.includes("--help")) return faults;
  for (const flag of help.flags) {
    if (flag.required && !given.has(flag)) faults.push(`missing flag: ${flag.names.at(-1)}`);
  }
  if (positionals.length < help.fewestArguments) faults.push("too few arguments");
  if (positionals.length > help.mostArguments) faults.push("too many arguments");
  return faults;
}

function readArguments(words, help, whole) {
  const [faults, given, positionals, left] = [[], new Set(), [], [...words]];
  while (left.length > 0) {
    const word = left.shift();
    if (word === "--") positionals.push(...left.splice(0));
    else if (!/^-./.test(word)) positionals.push(word, ...(help.wraps ? left.splice(0) : []));
    else {
      const [name, attached] = word.split(/=(.*)/s);
      const flag = help.flags.find(({ names }) => names.includes(name));
      given.add(flag);
      if (!flag) faults.push(`no such flag: ${name}`);
      if (!flag?.takesValue) continue;
      const value = attached ?? left.shift();
      if (value === undefined) {
        if (whole) faults.push(`no value: ${name}`);
      } else if (flag.choices && !flag.choices.includes(value) && !isPlaceholder(value)) {
        faults.push(`no such choice: ${name} ${value}`);
      }
    }
  }
  return { faults, given, positionals };
}
