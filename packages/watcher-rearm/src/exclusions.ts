import { setTimeout as delay } from "node:timers/promises";
import { readExclusions } from "@watchbill/escalations";
import { messageOf } from "@watchbill/shared/errors";
import { stemOf } from "./waking.ts";
import { warnOnce } from "./warn-once.ts";

/** How long an editor or a shell's `>` may leave the file empty or missing while it saves. */
const SAVE_TIME = 100;

/** The ids not to wake for: those of the exclude file, which may change, and those fixed at launch. */
export class Exclusions {
  readonly file: string;
  readonly #fixed = new Set<string>();
  #listed: ReadonlySet<string>;

  constructor(file: string) {
    this.file = file;
    this.#listed = this.#read();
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
    this.#listed = this.#read();
    if (before.every((id) => this.#listed.has(id))) return false;
    await delay(SAVE_TIME);
    this.#listed = this.#read();
    return true;
  }

  // Waking too often is noticed. Sleeping through a question is not.
  #read(): ReadonlySet<string> {
    try {
      return readExclusions(this.file);
    } catch (error) {
      warnOnce(`${this.file} excludes nothing, as it cannot be read: ${messageOf(error)}`);
      return new Set();
    }
  }
}
