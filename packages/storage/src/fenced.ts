// Files cannot refuse a write, so the lease is read just before each, under its locks where it has any.
import { EXIT, UsageError, WatchbillError } from "@watchbill/shared/errors";
import type { Decisions, StoredText, Table, TableKind } from "./interface/documents.ts";
import type { Leases } from "./interface/leases.ts";
import type { Queue } from "./interface/queue.ts";
import type { Found } from "./interface/results.ts";
import type { Storage } from "./interface/storage.ts";

export interface Fence {
  lease: string;
  token: number;
}

/** `lease-run` sets these for its command. */
export const FENCE_VARIABLES: readonly string[] = ["WATCHBILL_LEASE", "WATCHBILL_LEASE_TOKEN"];

/** The lease that every write of this process depends on, if there is one. */
export function inheritedFence(): Fence | undefined {
  const [lease, token = ""] = FENCE_VARIABLES.map((name) => process.env[name]?.trim());
  if (!lease) return undefined;
  if (/^\d{1,15}$/.test(token)) return { lease, token: Number(token) };
  throw new UsageError(
    `${FENCE_VARIABLES.join(" is set, but ")} is not the token that \`lease-claim --json\` printed`,
  );
}

export function leaseHasPassed(lease: string): WatchbillError {
  const message = `the write was refused: the lease ${lease} has been released or has passed to another holder`;
  return new WatchbillError("lease_lost", message, {
    exitCode: EXIT.held,
    hint: "Claim the lease again before you go on.",
  });
}

export function fenceFiles(files: Storage, leases: Leases, { lease, token }: Fence): Storage {
  const checked =
    <Args extends unknown[], Result>(action: (...args: Args) => Promise<Result>) =>
    async (...args: Args): Promise<Result> => {
      if ((await leases.read(lease))?.token !== token) throw leaseHasPassed(lease);
      return action(...args);
    };
  const text = (inner: StoredText): StoredText => ({ ...inner, update: checked(inner.update) });
  const decisions = (inner: Decisions): Decisions =>
    overriding(inner, { write: (keys, work) => inner.write(keys, checked(work)) });
  const queue = (inner: Queue): Queue =>
    overriding(inner, {
      write: (locks, work) => inner.write(locks, checked(work)),
      text: (name) => text(inner.text(name)),
      archiveClosed: checked(() => inner.archiveClosed()),
      prune: checked((cutoff, apply) => inner.prune(cutoff, apply)),
    });
  const found = <Result extends Found<Queue>>(result: Result): Result => ({
    ...result,
    records: result.records.map(queue),
  });
  const table = <Row>(kind: TableKind<Row>): Table<Row> => {
    const inner = files.table(kind);
    return overriding(inner, {
      put: checked((key, value) => inner.put(key, value)),
      update: (key, change) => checked(() => inner.update(key, change))(),
      remove: checked((key) => inner.remove(key)),
    });
  };
  const { queues, ledgers, preparations } = files;
  return {
    ...files,
    queues: overriding(queues, {
      locate: (options) => queues.locate(options).then(queue),
      prompts: (root) => queues.prompts(root).then(queue),
      at: (id) => queues.at(id).then(queue),
      others: async (of) => (await queues.others(of)).map(queue),
      list: () => queues.list().then(found),
      search: (search) => queues.search(search).then(found),
    }),
    decisions: decisions(files.decisions),
    decisionsIn: (root) => decisions(files.decisionsIn(root)),
    ledgers: { ...ledgers, write: (name, work) => ledgers.write(name, (save) => work(checked(save))) },
    preparations: { ...preparations, update: checked(preparations.update) },
    table,
    textAt: (path) => text(files.textAt(path)),
  };
}

/** A spread would lose the methods of a class, and a prototype its private fields. */
function overriding<Target extends object>(target: Target, overrides: Partial<Target>): Target {
  return new Proxy(target, {
    get(_target, key): unknown {
      const value: unknown = Reflect.get(overrides, key) ?? Reflect.get(target, key);
      return typeof value === "function" ? value.bind(target) : value;
    },
  });
}
