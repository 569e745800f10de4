import { lines, type Outcome, warn } from "@watchbill/shared/cli";
import { messageOf } from "@watchbill/shared/errors";
import { isStale } from "../staleness.ts";
import { LeaseStore } from "../store.ts";

export async function run(): Promise<Outcome> {
  const store = new LeaseStore();
  const reaped: string[] = [];
  try {
    for (const name of store.names()) if (await reap(store, name)) reaped.push(name);
    await store.sweep(Date.now());
  } catch (error) {
    warn(`cannot sweep ${store.folder}: ${messageOf(error)}`);
  }
  return { output: lines([], { reaped }) };
}

async function reap(store: LeaseStore, name: string): Promise<boolean> {
  const isStaleNow = (): boolean => {
    const lease = store.read(name);
    return lease !== undefined && isStale(lease, Date.now());
  };
  try {
    if (!isStaleNow()) return false;
    return await store.locked(name, () => {
      if (!isStaleNow()) return false;
      store.remove(name);
      return true;
    });
  } catch (error) {
    warn(`cannot reap the lease ${name}: ${messageOf(error)}`);
    return false;
  }
}
