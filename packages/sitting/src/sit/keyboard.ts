// The prompts take each pasted line break for Enter, so the rest of a paste would answer the questions
// that follow. Terminals can mark a paste, and it then reaches the prompts as one key.
import { PassThrough } from "node:stream";
import { plainText } from "@watchbill/shared/text";
import { output } from "./screen.ts";

const MARK_PASTES = { on: "\x1b[?2004h", off: "\x1b[?2004l" };
const PASTE = { start: "\x1b[200~", end: "\x1b[201~" };

/** What the prompts read, in place of stdin. */
export const input: PassThrough = Object.assign(new PassThrough(), {
  isTTY: true,
  setRawMode: (raw: boolean): unknown => process.stdin.setRawMode(raw),
});

/** Connects `input` to the terminal for as long as `work` lasts. */
export async function withKeyboard<T>(work: () => Promise<T>): Promise<T> {
  const { stdin } = process;
  let unread = "";
  stdin.setEncoding("utf8").on("data", (text: string) => {
    unread = passOn(unread + text);
  });
  stdin.pause().on("end", () => input.end());
  const follow = (): unknown => (input.isPaused() ? stdin.pause() : stdin.resume());
  input.on("pause", follow).on("resume", follow);
  output.write(MARK_PASTES.on);
  try {
    return await work();
  } finally {
    output.write(MARK_PASTES.off);
  }
}

/** Returns the start of a paste whose end has yet to come. */
function passOn(text: string): string {
  const start = text.indexOf(PASTE.start);
  if (start !== 0) input.emit("data", start < 0 ? text : text.slice(0, start));
  if (start < 0) return "";
  const end = text.indexOf(PASTE.end, start);
  if (end < 0) return text.slice(start);
  const pasted = plainText(text.slice(start + PASTE.start.length, end).replace(/\s+/g, " "));
  input.emit("keypress", pasted, { sequence: pasted });
  return passOn(text.slice(end + PASTE.end.length));
}
