// The answers that a watcher has taken and not yet carried out. Their asks are no longer among the open ones.
import { validate } from "@watchbill/shared/validate";
import type { Context, Queue, StoredAsk, Table } from "@watchbill/storage";
import * as z from "zod/mini";

const idsSchema = z.lazy(() => z.array(z.string()));

/** By queue id. */
function takenIds({ storage }: Context): Table<string[]> {
  return storage.table({
    name: "taken-answers",
    parse: (value, source) => validate(idsSchema, value, source),
  });
}

export async function takenAsks(context: Context, queue: Queue): Promise<StoredAsk[]> {
  const ids = (await takenIds(context).get(queue.id)) ?? [];
  const asks = ids.length === 0 ? [] : [...(await queue.getAsks(ids)).values()];
  return asks.filter(({ collected }) => collected?.as === "watcher");
}

/** Says which queues are worth a call of `takenAsks`, from one reading. Few are. */
export async function queuesWithTaken(context: Context): Promise<(queue: Queue) => boolean> {
  const found = await takenIds(context)
    .list()
    .catch(() => undefined);
  return ({ id }) =>
    found?.unreadable.length !== 0 || found.records.some(({ key, value }) => key === id && value.length > 0);
}

/** Call it before the ask is marked, so that a kill in between loses nothing. */
export async function addTaken(context: Context, queue: Queue, id: string): Promise<void> {
  await takenIds(context).update(queue.id, (ids = []) => (ids.includes(id) ? ids : [...ids, id]));
}

/** Returns whether it was there. */
export async function removeTaken(context: Context, queue: Queue, id: string): Promise<boolean> {
  let wasThere = false;
  await takenIds(context).update(queue.id, (ids) => {
    wasThere = ids?.includes(id) ?? false;
    return wasThere ? ids?.filter((other) => other !== id) : ids;
  });
  return wasThere;
}
