import { closeSync, constants, fstatSync, futimesSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { unlessMissing, WatchbillError } from "@watchbill/shared/errors";
import {
  createFile,
  decodeText,
  discard,
  ensureFolder,
  listFolder,
  removeFile,
  sweepTemporaryFiles,
  syncEarlierWrites,
} from "@watchbill/shared/files";
import { fleetRoot } from "@watchbill/shared/fleet";
import { spacedJson } from "@watchbill/shared/json";
import { MAX_RECORD_BYTES } from "@watchbill/shared/limits";
import { type LeaseBody, parseLeaseBody } from "@watchbill/shared/schemas/lease";
import { safeName } from "./names.ts";
import { probe } from "./processes.ts";
import type { Lease } from "./staleness.ts";

const SUFFIX = ".lease";

/** The lease files of one fleet root. */
export class LeaseStore {
  readonly folder: string;

  constructor(root: string = fleetRoot()) {
    this.folder = join(root, "leases");
  }

  names(): string[] {
    return this.#namesEndingIn(SUFFIX);
  }

  /** Only a missing file gives undefined. One that cannot be read throws. */
  read(name: string): Lease | undefined {
    return this.readAndTouch(name, () => false);
  }

  /** Returns the lease as it was. The heartbeat goes to the very file that was read, never a successor. */
  readAndTouch(name: string, shouldTouch: (lease: Lease) => boolean): Lease | undefined {
    const path = this.path(name);
    const descriptor = unlessMissing(() => openSync(path, constants.O_RDONLY | constants.O_NONBLOCK));
    if (descriptor === undefined) return undefined;
    try {
      const stats = fstatSync(descriptor);
      if (!stats.isFile()) throw new WatchbillError("not_a_file", `${path} is not a regular file`);
      const body = stats.size > MAX_RECORD_BYTES ? undefined : decodeBody(readFileSync(descriptor));
      const lease: Lease = { name, body, heartbeat: stats.mtimeMs, liveness: body ? probe(body) : "unknown" };
      // Not synced: a power cut that loses a heartbeat ends the holder too.
      if (shouldTouch(lease)) futimesSync(descriptor, new Date(), new Date());
      return lease;
    } finally {
      closeSync(descriptor);
    }
  }

  /** Exclusive, and whole from its first moment. Returns false if there is a lease already. */
  create(name: string, body: LeaseBody): boolean {
    ensureFolder(this.folder);
    return createFile(this.path(name), spacedJson(body), { mode: 0o644 });
  }

  /** Call it only inside `locked`, on a lease that was read there. */
  remove(name: string): void {
    removeFile(this.path(name));
  }

  /** Keeps out whoever else would delete this lease. A creator needs no lock: it cannot replace a file. */
  async locked<T>(name: string, work: () => T): Promise<T> {
    const { withLock } = await import("@watchbill/shared/lock");
    const sidecar = `${this.path(name)}.lock`;
    return withLock(sidecar, () => {
      try {
        return work();
      } finally {
        discard(sidecar);
      }
    });
  }

  /** Call it before reporting a claim or a release that an interrupted run had made already. */
  sync(): void {
    syncEarlierWrites(this.folder);
  }

  /** Deletes the temporary files and locks of killed runs. */
  async sweep(now: number): Promise<void> {
    sweepTemporaryFiles(this.folder, now);
    for (const name of this.#namesEndingIn(`${SUFFIX}.lock`)) await this.locked(name, () => {});
    this.sync();
  }

  path(name: string): string {
    return join(this.folder, safeName(name) + SUFFIX);
  }

  #namesEndingIn(suffix: string): string[] {
    return listFolder(this.folder)
      .filter((file) => file.endsWith(suffix))
      .map((file) => file.slice(0, -suffix.length));
  }
}

function decodeBody(bytes: Uint8Array): LeaseBody | undefined {
  try {
    return parseLeaseBody(decodeText(bytes, "a lease"));
  } catch {
    return undefined;
  }
}
