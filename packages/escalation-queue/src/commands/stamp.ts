import { stampTriage } from "@watchbill/escalations/operations/annotate";
import { type Outcome, textOrStdin } from "@watchbill/shared/cli";
import type { QueueOptions } from "@watchbill/storage";
import { confirmation } from "../describe.ts";
import { openQueue } from "../open-queue.ts";

interface Options extends QueueOptions {
  triagedBy?: string;
  triageNote?: string;
  append?: boolean;
}

export async function run(options: Options, id: string): Promise<Outcome> {
  const { context, queue } = await openQueue(options);
  const record = await stampTriage(context, queue, id, {
    triaged_by: options.triagedBy,
    triage_note: await textOrStdin(options.triageNote),
    append: options.append,
  });
  return { output: confirmation(record, `Stamped ${id}.`) };
}
