// The library's own menu ignores letters, so someone who typed "B" and Enter would have chosen A.
import { SelectPrompt } from "@clack/core";
import { limitOptions, S_BAR, S_BAR_END, S_RADIO_ACTIVE, S_RADIO_INACTIVE, symbol } from "@clack/prompts";
import { input } from "./keyboard.ts";
import { colour, output, wrap } from "./screen.ts";

export interface MenuEntry<Value> {
  /** Typing it moves the cursor here. */
  key: string;
  text: string;
  value: Value;
  recommended?: boolean;
}

const HELP = "A letter or ↑↓ to choose, Enter to confirm, Ctrl-C to stop";
const ROWS_AROUND = 4;

/** Undefined if the person cancelled. */
export async function menu<Value>(
  message: string,
  entries: MenuEntry<Value>[],
  signal: AbortSignal,
): Promise<Value | undefined> {
  const prompt: SelectPrompt<MenuEntry<Value>> = new SelectPrompt({
    input,
    output,
    signal,
    options: entries,
    initialValue: entries.find(({ recommended }) => recommended)?.value,
    render: (): string =>
      [colour.gray(S_BAR), `${symbol(prompt.state)}  ${message}`, ...draw(prompt)].join("\n"),
  });
  prompt.on("key", (typed) => {
    const at = entries.findIndex(({ key }) => key.toLowerCase() === typed?.toLowerCase());
    if (at >= 0) prompt.cursor = at;
  });
  await prompt.prompt();
  return prompt.state === "submit" ? entries[prompt.cursor]?.value : undefined;
}

function draw<Value>({ state, options, cursor }: SelectPrompt<MenuEntry<Value>>): string[] {
  if (state === "cancel") return [];
  if (state === "submit") {
    const { key = "", text = "" } = options[cursor] ?? {};
    return wrap(text, `${key}  `).map((line) => `${colour.gray(S_BAR)}  ${colour.dim(line)}`);
  }
  const rows = limitOptions({
    output,
    options,
    cursor,
    style: drawEntry,
    columnPadding: 3,
    rowPadding: ROWS_AROUND,
  });
  return [
    ...rows.map((row) => `${colour.cyan(S_BAR)}  ${row}`),
    `${colour.cyan(S_BAR_END)}  ${colour.dim(HELP)}`,
    "",
  ];
}

function drawEntry({ key, text, recommended }: MenuEntry<unknown>, active: boolean): string {
  const lead = `${active ? S_RADIO_ACTIVE : S_RADIO_INACTIVE} ${key}  `;
  const lines = wrap(`${text} ${recommended ? colour.green("(recommended)") : ""}`, lead).join("\n");
  return active ? colour.bold.cyan(lines) : lines;
}
