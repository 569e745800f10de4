import { setTimeout as delay } from "node:timers/promises";
import { readExclusions } from "@watchbill/escalations/exclusions";
import { messageOf } from "@watchbill/shared/errors";
import { isUnreachable, type StoredText } from "@watchbill/storage";
import { stemOf } from "./waking.ts";
import { warnOnce } from "./warn-once.ts";

/** How long an editor or a shell's `>` may leave the file empty or missing while it saves. */
const SAVE_TIME = 100;

/** The ids not to wake for: those of the exclude file, which may change, and those fixed at launch. */
export class Exclusions {
  readonly #list: StoredText;
  readonly #fixed = new Set<string>();
  #listed: ReadonlySet<string> = new Set();

  constructor(list: StoredText) {
    this.#list = list;
  }

  add(names: readonly string[]): void {
    for (const name of names) this.#fixed.add(stemOf(name));
  }

  has(name: string): boolean {
    const id = stemOf(name);
    return this.#fixed.has(id) || this.#listed.has(id);
  }

  /** Reads the file again. Returns whether an id has left it. */
  async reload(): Promise<boolean> {
    const before = [...this.#listed];
    this.#listed = await this.#read();
    if (before.every((id) => this.#listed.has(id))) return false;
    await delay(SAVE_TIME);
    this.#listed = await this.#read();
    return true;
  }

  // Waking too often is noticed. Sleeping through a question is not.
  async #read(): Promise<ReadonlySet<string>> {
    try {
      return await readExclusions(this.#list);
    } catch (error) {
      if (isUnreachable(error)) throw error;
      warnOnce(`${this.#list.location} excludes nothing, as it cannot be read: ${messageOf(error)}`);
      return new Set();
    }
  }
}
