// A brief falls due when a person comes back to a watcher, and stays due until one is shown.
import type { Context, Queue, Table } from "@watchbill/storage";

/** By queue id. A row holds the queue's project. */
export function briefsDue({ storage }: Context): Table<string> {
  return storage.table({ name: "briefs-due", parse: String });
}

export function markBriefDue(context: Context, queue: Queue): Promise<void> {
  return briefsDue(context).put(queue.id, queue.project ?? "");
}

export async function isBriefDue(context: Context, queue: Queue): Promise<boolean> {
  return (await briefsDue(context).get(queue.id)) !== undefined;
}

export async function markBriefShown(
  context: Context,
  wasShown: (queueId: string, project: string) => boolean,
): Promise<void> {
  const due = briefsDue(context);
  const shown = (await due.list()).records.filter(({ key, value }) => wasShown(key, value));
  await Promise.all(shown.map(({ key }) => due.remove(key)));
}
