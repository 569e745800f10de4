import { type Context, openContext, type Queue } from "@watchbill/storage";

export async function open(old: { dir: string }): Promise<[Context, Queue]> {
  const context = await openContext();
  return [context, await context.storage.queues.at(old.dir)];
}

export function adapted<Rest extends unknown[], Result>(
  operation: (context: Context, queue: Queue, ...rest: Rest) => Promise<Result>,
): (old: { dir: string }, ...rest: Rest) => Promise<Result> {
  return async (old, ...rest) => operation(...(await open(old)), ...rest);
}
