import { warn } from "@watchbill/shared/cli";

const said = new Set<string>();

/** A lasting fault is met at every look, and an hour of repeats would bury the outcome line. */
export function warnOnce(message: string): void {
  if (!said.has(message)) warn(message);
  said.add(message);
}
