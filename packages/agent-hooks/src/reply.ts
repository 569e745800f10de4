import { jsonLine, type Outcome } from "@watchbill/shared/cli";

/** What a hook prints to change what its client does next. */
export function hookReply(hookEventName: string, fields: object): Outcome {
  return { output: jsonLine({ hookSpecificOutput: { hookEventName, ...fields } }) };
}
