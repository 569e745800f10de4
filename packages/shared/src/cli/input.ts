import { createReadStream } from "node:fs";
import { codeOf, messageOf, UsageError } from "../errors.ts";
import { decodeText, tooLarge } from "../files/read.ts";
import { MAX_RECORD_BYTES } from "../limits.ts";

/** The text of a file named on the command line, where `-` is stdin. A pipe such as `<(…)` works too. */
export async function readInput(path: string): Promise<string> {
  const source = path === "-" ? "standard input" : path;
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of path === "-" ? process.stdin : createReadStream(path)) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_RECORD_BYTES) break;
    }
  } catch (error) {
    throw new UsageError(
      `cannot read ${source}: ${codeOf(error) === "ENOENT" ? "no such file" : messageOf(error)}`,
    );
  }
  if (size > MAX_RECORD_BYTES) throw tooLarge(source, MAX_RECORD_BYTES);
  return decodeText(Buffer.concat(chunks), source);
}

/** An option's own text, or stdin when it is `-`. */
export async function textOrStdin<Text extends string | undefined>(text: Text): Promise<Text | string> {
  return text === "-" ? readInput("-") : text;
}
