// What one host knows of a database, kept in its fleet root: where its checkouts are, and what it has imported.
import { statSync } from "node:fs";
import { join } from "node:path";
import fnv1a from "@sindresorhus/fnv1a";
import { isDirectory } from "@watchbill/shared/files";
import { checkoutId, saveCheckoutId } from "@watchbill/shared/project/identity";
import { lastIssued } from "../files/queue/counter.ts";
import { otherFolders } from "../files/queues/locate.ts";
import type { Fleet } from "../files/storage.ts";
import { FileTable } from "../files/table.ts";
import type { Table } from "../interface/documents.ts";
import type { Warn } from "../interface/results.ts";

interface Checkout {
  root: string;
  checkout_id: string;
}

interface Import {
  queue: string;
  /** The folder's time when it was read. */
  folder_time: number;
  /** The records that clashed, and were open or had an uncollected answer. */
  unfinished?: string[];
}

export class ThisHost {
  readonly fleet: Fleet;
  readonly warn: Warn;
  /** Short, since it holds a socket. */
  readonly folder: string;
  /** By the folder that was imported. */
  readonly imports: Table<Import>;
  readonly #checkouts: Table<Checkout>;

  constructor(fleet: Fleet, address: string) {
    this.fleet = fleet;
    this.warn = fleet.warn;
    this.folder = join(fleet.root, "database", fnv1a(address, { size: 32 }).toString(16));
    this.imports = new FileTable(this.folder, { name: "imports", parse: (value) => value as Import });
    this.#checkouts = new FileTable(this.folder, { name: "checkouts", parse: (value) => value as Checkout });
  }

  /** Undefined if this host has no checkout of the queue's project, or another one has taken its place. */
  async checkoutOf(queueId: string): Promise<string | undefined> {
    const known = await this.#checkouts.get(queueId).catch(() => undefined);
    return known && isDirectory(known.root) && checkoutId(known.root) === known.checkout_id
      ? known.root
      : undefined;
  }

  async noteCheckout(queueId: string, root: string | undefined): Promise<void> {
    if (root === undefined || (await this.checkoutOf(queueId)) !== undefined) return;
    saveCheckoutId(root);
    // It only adds to what a brief shows, so a fleet root that cannot be written to does not matter.
    await this.#checkouts.put(queueId, { root, checkout_id: checkoutId(root) }).catch(() => {});
  }

  lastIssued(projectRoot: string | undefined, key: string): number {
    const folders = otherFolders({ fleet: this.fleet, dir: "", kind: "project", projectRoot });
    return Math.max(0, ...folders.map((folder) => lastIssued(folder, key)));
  }
}

export function folderTime(folder: string): number {
  return statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}
