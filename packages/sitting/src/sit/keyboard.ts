// Stands between the terminal and the prompts, so that a paste or a held key cannot run on from one
// question into the next.
import { PassThrough } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import { plainText } from "@watchbill/shared/text";
import { output, showWarning } from "./screen.ts";

const MARK_PASTES = { on: "\x1b[?2004h", off: "\x1b[?2004l" };
const PASTE = { start: "\x1b[200~", end: "\x1b[201~" };
const STOP_KEYS = ["\x03", "\x04"];

/** In milliseconds: how long no key must come before a question takes any, and how long once one has. */
const QUIET = { atFirst: 800, afterKey: 1500 };

/** What the prompts read, in place of stdin. The terminal stays raw between them. */
export const input: PassThrough = Object.assign(new PassThrough(), {
  isTTY: true,
  setRawMode: (): void => {},
});

let onIgnoredKey: (() => void) | undefined;

/** Connects `input` to the terminal for as long as `work` lasts. Ctrl-C and Ctrl-D call `stop`. */
export async function withKeyboard<T>(stop: () => void, work: () => Promise<T>): Promise<T> {
  const { stdin } = process;
  let unread = "";
  stdin.setRawMode(true).setEncoding("utf8").on("end", stop);
  stdin.on("data", (text: string) => {
    if (STOP_KEYS.some((key) => text.includes(key))) return stop();
    onIgnoredKey?.();
    unread = passOn(unread + text);
  });
  output.write(MARK_PASTES.on);
  try {
    return await work();
  } finally {
    output.write(MARK_PASTES.off);
    stdin.setRawMode(false).pause();
  }
}

/** Drops every key until they have stopped coming. */
export async function waitForQuiet(signal: AbortSignal): Promise<void> {
  let until = performance.now() + QUIET.atFirst;
  let isTold = false;
  onIgnoredKey = () => {
    until = performance.now() + QUIET.afterKey;
    if (!isTold) showWarning("Keys are still coming in. They are ignored until they stop.");
    isTold = true;
  };
  while (!signal.aborted && performance.now() < until) await delay(50);
  onIgnoredKey = undefined;
}

/** Returns the start of a paste whose end has yet to come. */
function passOn(text: string): string {
  const start = text.indexOf(PASTE.start);
  if (start < 0) {
    // A slow line can split the mark itself. Escape alone is a key.
    const mark = text.slice(text.lastIndexOf("\x1b"));
    const held = mark.length > 1 && PASTE.start.startsWith(mark) ? mark : "";
    type(text.slice(0, text.length - held.length));
    return held;
  }
  type(text.slice(0, start));
  const end = text.indexOf(PASTE.end, start);
  if (end < 0) return text.slice(start);
  paste(text.slice(start + PASTE.start.length, end));
  return passOn(text.slice(end + PASTE.end.length));
}

function type(keys: string): void {
  // Nobody types a line and the start of the next in one instant: this terminal does not mark its pastes.
  if (/[\r\n][^\r\n]/.test(keys)) paste(keys);
  else if (keys !== "" && !onIgnoredKey) input.emit("data", keys);
}

/** The prompts get a paste as one key, in which no line break is an Enter. */
function paste(text: string): void {
  const line = plainText(text.replace(/\s+/g, " "));
  input.emit("keypress", line, { sequence: line });
}
