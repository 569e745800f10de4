import { dirname, join } from "node:path";
import { sha256 } from "@watchbill/shared/digest";
import { ensureFolder, readJson, replaceFile, syncEarlierWrites } from "@watchbill/shared/files";
import { fleetRoot } from "@watchbill/shared/fleet";
import { indentedJson } from "@watchbill/shared/json";
import { rateLatchSchema } from "@watchbill/shared/schemas/rate-latch";
import { validate } from "@watchbill/shared/validate";
import type { Memory } from "../advice.ts";
import { loginPath, PRIVATE_FOLDER } from "./paths.ts";

export function digest(text: string): string {
  return sha256(text, 16);
}

/** One for each login file and threshold, so that no caller ends a pause that is another's. */
export function latchPath(threshold: number): string {
  return join(fleetRoot(), "rate-guard", `latch-${digest(loginPath())}-${threshold}.json`);
}

export class LatchFile {
  readonly #path: string;

  constructor(threshold: number) {
    this.#path = latchPath(threshold);
  }

  read(): Memory {
    return validate(rateLatchSchema, readJson(this.#path) ?? {}, this.#path);
  }

  /** For a pause that is on file already: the check that stored it may not have lived to sync it. */
  sync(): void {
    syncEarlierWrites(dirname(this.#path));
  }

  /** Stores what `decide` returns. It runs under the lock, so it must read what it needs afresh. */
  async update(decide: () => Memory): Promise<void> {
    const { withLock } = await import("@watchbill/shared/lock");
    ensureFolder(dirname(this.#path), PRIVATE_FOLDER);
    await withLock(`${this.#path}.lock`, () => {
      replaceFile(this.#path, indentedJson(decide()), { underLock: true });
    });
  }
}
