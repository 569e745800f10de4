// A menu on which nothing is chosen until a key is typed. What is typed must be a key and nothing more,
// so no word and no pasted line chooses by one of its letters.
import { Prompt } from "@clack/core";
import { limitOptions, S_BAR, S_BAR_END, S_RADIO_ACTIVE, S_RADIO_INACTIVE, symbol } from "@clack/prompts";
import { ellipsize } from "@watchbill/shared/text";
import { input } from "./keyboard.ts";
import { colour, output, wrap } from "./screen.ts";

export interface MenuEntry<Value> {
  key: string;
  text: string;
  value: Value;
  remark?: string;
  /** It may be chosen together with others of which this is true. */
  combines?: boolean;
}

const ROWS_AROUND = 4;
const LONGEST_ECHO = 30;

/** The chosen values, or undefined after Escape or the signal. */
export async function menu<Value>(
  message: string,
  entries: MenuEntry<Value>[],
  signal: AbortSignal,
): Promise<Value[] | undefined> {
  const prompt = new Menu(message, entries, signal);
  await prompt.prompt();
  return prompt.state === "submit" ? prompt.chosen().map(({ value }) => value) : undefined;
}

class Menu<Value> extends Prompt<string> {
  readonly #entries: MenuEntry<Value>[];

  constructor(message: string, entries: MenuEntry<Value>[], signal: AbortSignal) {
    const render = (): string => this.#draw(message).join("\n");
    super({ input, output, signal, render });
    this.#entries = entries;
    this.on("cursor", (key) => {
      if (key !== "up" && key !== "down") return;
      const at = this.#cursor();
      const next = entries.at(key === "down" ? (at + 1) % entries.length : Math.max(at, 0) - 1);
      this._clearUserInput();
      this._setUserInput(next?.key, true);
    });
  }

  chosen(): MenuEntry<Value>[] {
    const typed = this.userInput.trim();
    const one = this.#find(typed);
    if (one) return [one];
    const several = typed
      .split(/[\s,]+/)
      .filter(Boolean)
      .map((key) => this.#find(key));
    return several.every((entry) => entry?.combines)
      ? this.#entries.filter((entry) => several.includes(entry))
      : [];
  }

  protected override _shouldSubmit(): boolean {
    if (this.chosen().length > 0) return true;
    // Enter has emptied the line. Keeping it spoils the rest of a paste, until the person clears it.
    this._setUserInput(this.userInput, true);
    return false;
  }

  #find(typed: string): MenuEntry<Value> | undefined {
    const exact = this.#entries.find(({ key }) => key === typed);
    return exact ?? this.#entries.find(({ key }) => key.toLowerCase() === typed.toLowerCase());
  }

  #cursor(): number {
    const last = this.chosen().at(-1);
    return last ? this.#entries.indexOf(last) : -1;
  }

  #draw(message: string): string[] {
    const chosen = this.chosen();
    const heading = [colour.gray(S_BAR), `${symbol(this.state)}  ${message}`];
    if (this.state === "cancel") return heading;
    if (this.state === "submit") {
      const lines = chosen.flatMap(({ key, text }) => wrap(text, `${key}  `));
      return [...heading, ...lines.map((line) => `${colour.gray(S_BAR)}  ${colour.dim(line)}`)];
    }
    const rows = limitOptions({
      output,
      options: this.#entries,
      cursor: Math.max(0, this.#cursor()),
      style: (entry) => drawEntry(entry, chosen.includes(entry)),
      columnPadding: 3,
      rowPadding: ROWS_AROUND,
    });
    const lines = rows.map((row) => `${colour.cyan(S_BAR)}  ${row}`);
    return [...heading, ...lines, `${colour.cyan(S_BAR_END)}  ${this.#help(chosen.length > 0)}`, ""];
  }

  #help(isChosen: boolean): string {
    const typed = ellipsize(this.userInput.trim(), LONGEST_ECHO);
    if (isChosen) return `${colour.bold(typed)}  ${colour.dim("Enter to confirm, Backspace to change")}`;
    if (typed !== "") return colour.yellow(`“${typed}” is not a choice. Esc clears it.`);
    const keys = this.#entries.some(({ combines }) => combines)
      ? "Letters with spaces between"
      : "A letter or ↑↓";
    return colour.dim(`${keys} to choose, Ctrl-C to stop`);
  }
}

function drawEntry({ key, text, remark }: MenuEntry<unknown>, isChosen: boolean): string {
  const lead = `${isChosen ? S_RADIO_ACTIVE : S_RADIO_INACTIVE} ${key}  `;
  const lines = wrap(remark ? `${text} ${colour.green(`(${remark})`)}` : text, lead).join("\n");
  return isChosen ? colour.bold.cyan(lines) : lines;
}
