import { readdirSync } from "node:fs";
import { BIN_DIR } from "@watchbill/testkit";

export const BINARIES = readdirSync(BIN_DIR);

/** The entries under a heading, each on one line as `[term, description]`. */
function section(text, heading) {
  const body = text.split("\n\n").find((block) => block.startsWith(`${heading}:\n`)) ?? "";
  return body
    .split(/\n {2}(?=\S)/)
    .slice(1)
    .map((entry) => {
      const [term, ...description] = entry.trim().split(/\s{2,}/);
      return [term, description.join(" ")];
    });
}

function parseHelp(text) {
  const flags = [...section(text, "Options"), ...section(text, "Fleet options")].map(
    ([term, description]) => ({
      names: term.match(/(?<=^|, )-[\w-]+/g),
      takesValue: term.includes("<"),
      required: description.endsWith("(required)"),
      choices: description.match(/\(choices: ((?:"[^"]*"(?:, )?)+)/)?.[1].match(/(?<=")[\w-]+(?=")/g),
    }),
  );
  const slots = text.split("\n")[0].match(/<.+?>|\[(?!options\]).+?\]/g) ?? [];
  return {
    verbs: section(text, "Commands").map(([term]) => term.split(" ")[0]),
    flags,
    examples: section(text, "Examples").map(([command]) => command),
    fewestArguments: slots.filter((slot) => slot.startsWith("<")).length,
    mostArguments: slots.some((slot) => slot.includes("...")) ? Number.POSITIVE_INFINITY : slots.length,
    /** Its arguments are another program's command line. */
    wraps: slots.some((slot) => slot.includes("command...")),
  };
}

/** Asks each binary or verb for its `--help` once. */
export function helpReader(box) {
  const cache = new Map();
  return (binary, ...verb) => {
    const key = [binary, ...verb].join(" ");
    if (!cache.has(key)) {
      const help = box.run(binary, [...verb, "--help"]).then(({ exitCode, stdout, stderr }) => {
        if (exitCode !== 0) throw new Error(`${key} --help failed: ${stderr}`);
        return parseHelp(stdout);
      });
      cache.set(key, help);
    }
    return cache.get(key);
  };
}
