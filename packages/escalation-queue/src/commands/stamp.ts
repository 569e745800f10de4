import { stampTriage } from "@watchbill/escalations/legacy/annotate";
import { locateQueue, type QueueOptions } from "@watchbill/escalations/store/locate";
import { type Outcome, textOrStdin } from "@watchbill/shared/cli";
import { confirmation } from "../describe.ts";

interface Options extends QueueOptions {
  triagedBy?: string;
  triageNote?: string;
  append?: boolean;
}

export async function run(options: Options, id: string): Promise<Outcome> {
  const record = await stampTriage(await locateQueue(options), id, {
    triaged_by: options.triagedBy,
    triage_note: await textOrStdin(options.triageNote),
    append: options.append,
  });
  return { output: confirmation(record, `Stamped ${id}.`) };
}
