import { type Context, openContext, type Queue, type QueueOptions } from "@watchbill/storage";

/** The storage, and the queue in it that a verb's flags mean. */
export async function openQueue(
  options: QueueOptions,
  waits?: boolean,
): Promise<{ context: Context; queue: Queue }> {
  const context = await openContext({ waits });
  return { context, queue: await context.storage.queues.locate(options) };
}
