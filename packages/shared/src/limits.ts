import { UsageError } from "./errors.ts";

export const MAX_RECORD_BYTES: number = 8 * 1024 * 1024;
export const MAX_NESTING = 100;
export const MAX_NAME_BYTES = 200;

/** Refuses an id or name that is empty, too long, or able to forge a line of output. */
export function checkName(label: string, name: string): string {
  if (name === "") throw new UsageError(`${label} is empty`);
  const bytes = Buffer.byteLength(name);
  if (bytes > MAX_NAME_BYTES) {
    throw new UsageError(`${label} is ${bytes} bytes long; the limit is ${MAX_NAME_BYTES} bytes`);
  }
  if (/[^ -~\xa0-\u2027\u202a-\uffff]/.test(name)) {
    throw new UsageError(`${label} holds a newline or another control character: ${JSON.stringify(name)}`);
  }
  return name;
}
