import { spawn } from "node:child_process";
import { exitCodeOf, passSignalsTo } from "@watchbill/shared/child";
import { note } from "@watchbill/shared/cli";
import { codeOf, messageOf } from "@watchbill/shared/errors";
import { MAX_RECORD_BYTES } from "@watchbill/shared/limits";
import { SECOND } from "@watchbill/shared/time";

const NOT_FOUND = 127;
const NOT_RUNNABLE = 126;

/** How long to go on reading after a command that did not wait for the end of its input. */
const GRACE = SECOND;

/** Gives the command our stdin byte for byte, while `onInput` hears of it too. Returns its exit code. */
export async function runWrapped(
  [program = "", ...args]: readonly string[],
  onInput: (text: string) => Promise<void>,
): Promise<number> {
  const chunks: Buffer[] = [];
  let size = 0;
  let handled: Promise<void> | undefined;
  const heard = new Promise<void>((resolve) => {
    process.stdin.on("error", resolve).on("end", () => {
      if (size <= MAX_RECORD_BYTES) handled = onInput(Buffer.concat(chunks).toString());
      resolve();
    });
  });
  process.stdin.on("data", (chunk: Buffer) => {
    size += chunk.length;
    if (size <= MAX_RECORD_BYTES) chunks.push(chunk);
  });

  let exitCode: number;
  try {
    const child = spawn(program, args, { stdio: ["pipe", "inherit", "inherit"] });
    passSignalsTo(child);
    // A command need not read its input.
    process.stdin.pipe(child.stdin).on("error", () => process.stdin.resume());
    exitCode = await exitCodeOf(child);
  } catch (error) {
    const missing = codeOf(error) === "ENOENT";
    note(`error: cannot run ${program}: ${missing ? "no such program" : messageOf(error)}`);
    exitCode = missing ? NOT_FOUND : NOT_RUNNABLE;
  }
  process.stdin.unpipe().resume();
  await Promise.race([heard, new Promise((resolve) => setTimeout(resolve, GRACE))]);
  await handled;
  return exitCode;
}
