import { closeSync, constants, fstatSync, futimesSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf, unlessMissing, WatchbillError } from "@watchbill/shared/errors";
import {
  createFile,
  decodeText,
  discard,
  ensureFolder,
  isPresent,
  listFolder,
  readText,
  removeFile,
  replaceFile,
  sweepTemporaryFiles,
  syncEarlierWrites,
} from "@watchbill/shared/files";
import { spacedJson } from "@watchbill/shared/json";
import { MAX_RECORD_BYTES } from "@watchbill/shared/limits";
import { type LeaseBody, parseLeaseBody } from "@watchbill/shared/schemas/lease";
import type { Topic } from "../interface/changes.ts";
import { type Leases, type StoredLease, safeName, type Taking } from "../interface/leases.ts";
import type { Found } from "../interface/results.ts";

const SUFFIX = ".lease";
const LOCK_SUFFIX = ".lease.lock";

/** The leases of one fleet root. Only a deletion takes a lock: a new lease cannot replace a file. */
export class FileLeases implements Leases {
  readonly remote: boolean = false;
  readonly #folder: string;
  readonly #tokens: string;

  constructor(root: string) {
    this.#folder = join(root, "leases");
    this.#tokens = join(root, "lease-tokens");
  }

  topic(name: string): Topic {
    return { source: this.#folder, key: safeName(name) + SUFFIX };
  }

  async read(name: string): Promise<StoredLease | undefined> {
    return this.#open(name, (lease) => lease);
  }

  async list(): Promise<Found<StoredLease>> {
    const found: Found<StoredLease> = { records: [], unreadable: [] };
    for (const name of this.#namesEndingIn(SUFFIX)) {
      try {
        this.#open(name, (lease) => found.records.push(lease));
      } catch (error) {
        found.unreadable.push({ id: name, path: this.#path(name), reason: messageOf(error) });
      }
    }
    return found;
  }

  async take(name: string, body: LeaseBody, replacing?: StoredLease): Promise<Taking> {
    const taking = replacing
      ? await this.#locked(name, () => {
          const removed = this.#removeIfUnchanged(replacing);
          return { removed, token: removed ? this.#create(name, body) : undefined };
        })
      : { removed: false, token: this.#create(name, body) };
    if (taking.token === undefined || taking.token > this.#lastToken(name)) return taking;
    // Another holder came and went after we chose the token.
    const ours = await this.read(name);
    if (ours?.token === taking.token) await this.remove(ours);
    return { ...taking, token: undefined };
  }

  async touch({ name, version }: StoredLease): Promise<boolean> {
    const touch = (): boolean | undefined =>
      this.#open(name, (lease, descriptor) => {
        if (lease.version !== version) return false;
        // Not synced: a power cut that loses a heartbeat ends the holder too.
        futimesSync(descriptor, new Date(), new Date());
        // Whoever would delete it has yet to look and will see this, or has the lock, or has finished.
        if (isPresent(this.#path(name, LOCK_SUFFIX))) return undefined;
        return fstatSync(descriptor).nlink > 0;
      });
    return (
      touch() ?? this.#locked(name, () => this.#open(name, (lease) => lease.version === version) ?? false)
    );
  }

  remove(lease: StoredLease): Promise<boolean> {
    return this.#locked(lease.name, () => this.#removeIfUnchanged(lease));
  }

  async sync(): Promise<void> {
    syncEarlierWrites(this.#folder);
  }

  async sweep(): Promise<void> {
    for (const folder of [this.#folder, this.#tokens]) sweepTemporaryFiles(folder, Date.now());
    for (const name of this.#namesEndingIn(LOCK_SUFFIX)) await this.#locked(name, () => {});
    await this.sync();
  }

  /** The clock keeps tokens rising past the Python tool, which deletes a lease without noting its token. */
  #create(name: string, body: LeaseBody): number | undefined {
    const token = Math.max(Date.now(), this.#lastToken(name) + 1);
    ensureFolder(this.#folder);
    return createFile(this.#path(name), spacedJson({ ...body, token }), { mode: 0o644 }) ? token : undefined;
  }

  #removeIfUnchanged({ name, version, heartbeat, token = 0 }: StoredLease): boolean {
    if (!this.#open(name, (lease) => lease.version === version && lease.heartbeat === heartbeat))
      return false;
    if (token >= Math.max(1, this.#lastToken(name))) {
      ensureFolder(this.#tokens);
      replaceFile(this.#tokenPath(name), `${token}`, { mode: 0o644, underLock: true });
    }
    return removeFile(this.#path(name));
  }

  #lastToken(name: string): number {
    const path = this.#tokenPath(name);
    return (isPresent(path) && Number(readText(path))) || 0;
  }

  /** Only a missing file gives undefined. One that cannot be read throws. */
  #open<T>(name: string, use: (lease: StoredLease, descriptor: number) => T): T | undefined {
    const path = this.#path(name);
    const descriptor = unlessMissing(() => openSync(path, constants.O_RDONLY | constants.O_NONBLOCK));
    if (descriptor === undefined) return undefined;
    try {
      const stats = fstatSync(descriptor);
      if (!stats.isFile()) throw new WatchbillError("not_a_file", `${path} is not a regular file`);
      const text = stats.size > MAX_RECORD_BYTES ? "" : textOf(readFileSync(descriptor));
      const [body, heartbeat] = [parseLeaseBody(text), stats.mtimeMs];
      const version = `${stats.ino}:${text}`;
      return use(
        { name, body, token: body?.token, heartbeat, age: Date.now() - heartbeat, version },
        descriptor,
      );
    } finally {
      closeSync(descriptor);
    }
  }

  async #locked<T>(name: string, work: () => T): Promise<T> {
    const { withLock } = await import("@watchbill/shared/lock");
    const sidecar = this.#path(name, LOCK_SUFFIX);
    return withLock(sidecar, () => {
      try {
        return work();
      } finally {
        discard(sidecar);
      }
    });
  }

  #path(name: string, suffix: string = SUFFIX): string {
    return join(this.#folder, safeName(name) + suffix);
  }

  #tokenPath(name: string): string {
    return join(this.#tokens, `${safeName(name)}.token`);
  }

  #namesEndingIn(suffix: string): string[] {
    return listFolder(this.#folder)
      .filter((file) => file.endsWith(suffix))
      .map((file) => file.slice(0, -suffix.length));
  }
}

function textOf(bytes: Uint8Array): string {
  try {
    return decodeText(bytes, "a lease");
  } catch {
    return "";
  }
}
