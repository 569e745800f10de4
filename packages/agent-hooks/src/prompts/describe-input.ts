import { codeBlock } from "./visible.ts";

type Input = Readonly<Record<string, unknown>>;

/** All of a tool's input as Markdown: its command or change as it reads best, then every other field. */
export function describeInput(tool: string, input: Input): string {
  const { command, content, old_string, new_string } = input;
  if ((tool === "Bash" || tool === "apply_patch") && typeof command === "string") {
    return withOtherFields(codeBlock(tool === "Bash" ? "sh" : "diff", command), input, ["command"]);
  }
  if (tool === "Write" && typeof content === "string") {
    return withOtherFields(codeBlock("diff", marked("+", content)), input, ["content"]);
  }
  if (tool === "Edit" && typeof old_string === "string" && typeof new_string === "string") {
    const change = codeBlock("diff", `${marked("-", old_string)}\n${marked("+", new_string)}`);
    return withOtherFields(change, input, ["old_string", "new_string"]);
  }
  return codeBlock("json", JSON.stringify(input, null, 2));
}

/** They go first, where nothing in a long or unclosed `main` can push them out of sight. */
export function withOtherFields(main: string, input: Input, shown: readonly string[]): string {
  const others = Object.entries(input)
    .filter(([name]) => !shown.includes(name))
    .map(([name, value]) => `${/^\w+$/.test(name) ? name : JSON.stringify(name)}: ${JSON.stringify(value)}`);
  return others.length === 0 ? main : `${codeBlock("yaml", others.join("\n"))}\n\n${main}`;
}

function marked(sign: string, text: string): string {
  return sign + text.replace(/\n$/, "").replaceAll("\n", `\n${sign}`);
}
