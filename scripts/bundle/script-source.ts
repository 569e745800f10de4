import { readFileSync } from "node:fs";
import { minifySync } from "rolldown/utils";

/** The source of a script that gives each chunk as a function of its module variables, as Node's loader does. */
export function scriptSource(dist: string, chunks: readonly string[]): string {
  const entries = chunks.map((chunk) => {
    const body = readFileSync(`${dist}/${chunk}`, "utf8").replace(/^#!/, "//");
    return `"./${chunk}": function (exports, require, module, __filename, __dirname) {${body}\n}`;
  });
  // It is read at every call, though only compiled where there is no bytecode.
  const { code } = minifySync("script.js", `({${entries.join(",")}})`, { compress: false });
  // One wide character would double the size of the whole source in memory.
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return code.replace(/[\x80-\uffff]/g, escaped);
}
