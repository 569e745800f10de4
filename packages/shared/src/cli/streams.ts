// Writes go straight to the descriptors: Node's stream objects are slow to set up, and they drop what
// is still queued when the process exits.
import { fstatSync, writeSync } from "node:fs";
import { codeOf } from "../errors.ts";
import { oneLine } from "../text.ts";

const DESCRIPTORS = { stdin: 0, stdout: 1, stderr: 2 } as const;

export function isTerminal(stream: keyof typeof DESCRIPTORS): boolean {
  return fstatSync(DESCRIPTORS[stream]).isCharacterDevice() && process[stream].isTTY === true;
}

/** A device that is no terminal, such as `/dev/null`, shows nobody anything. */
export function isDiscarded(stream: keyof typeof DESCRIPTORS): boolean {
  return fstatSync(DESCRIPTORS[stream]).isCharacterDevice() && !isTerminal(stream);
}

/** Writes all of `text`, however slow the reader. Returns false if the reader has gone. */
function writeAll(descriptor: number, text: string): boolean {
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(descriptor, bytes, written);
    } catch (error) {
      if (codeOf(error) === "EPIPE") return false;
      if (codeOf(error) !== "EAGAIN") throw error;
      // The pipe is full, and whoever shares it has made it non-blocking.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    }
  }
  return true;
}

/** For the frame, and for a verb that must print before it ends, such as a server's address. */
export function writeStdout(text: string): boolean {
  return writeAll(DESCRIPTORS.stdout, text);
}

export function writeStderr(text: string): void {
  try {
    writeAll(DESCRIPTORS.stderr, text);
  } catch {
    // A log on a full disk must not change a command's result.
  }
}

/** One line on stderr. Whatever record text it quotes cannot start another. */
export function note(message: string): void {
  writeStderr(`${oneLine(message)}\n`);
}

export function warn(message: string): void {
  note(`WARNING: ${message}`);
}

/** Shows how far long work has come, on a terminal only. Empty text clears the line. */
export function progress(message: string): void {
  if (isTerminal("stderr")) writeStderr(`\r\x1b[K${oneLine(message)}`);
}
