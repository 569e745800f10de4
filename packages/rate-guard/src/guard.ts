import { warn } from "@watchbill/shared/cli";
import { messageOf } from "@watchbill/shared/errors";
import { compareText } from "@watchbill/shared/text";
import {
  type Advice,
  type Evidence,
  type Judgement,
  judge,
  type Memory,
  type Policy,
  resumed,
} from "./advice.ts";
import { readingOf } from "./snapshot.ts";
import { digest, LatchFile } from "./store/latch-file.ts";
import { readLogin } from "./store/login.ts";
import { readSnapshot } from "./store/snapshot-file.ts";
import { readStops } from "./store/stops.ts";

/** Gathers the evidence, judges it and keeps the latch. No fault in a file stops it from answering. */
export class Guard {
  readonly #policy: Policy;
  readonly #file: LatchFile;
  readonly #warned = new Set<string>();
  /** Stands in for the file while that cannot be written. */
  #unsaved: Memory | undefined;

  constructor(policy: Policy) {
    this.#policy = policy;
    this.#file = new LatchFile(policy.threshold);
  }

  async check(): Promise<Advice> {
    let judgement = this.#judge();
    if (!judgement.changed) {
      if (judgement.memory.latch) this.#attempt("syncing the latch", () => this.#file.sync());
      return judgement.advice;
    }
    try {
      await this.#file.update(() => {
        judgement = this.#judge();
        return judgement.memory;
      });
      this.#unsaved = undefined;
    } catch (error) {
      this.#unsaved = judgement.memory;
      this.#warnOnce(`later checks will not know of this one: ${messageOf(error)}`);
    }
    return judgement.advice;
  }

  /** Ends the pause for every caller, and returns the advice that stood. A failure to store that throws. */
  async resume(): Promise<Advice> {
    let judgement = this.#judge();
    await this.#file.update(() => {
      judgement = this.#judge();
      return resumed(judgement.memory, Date.now());
    });
    return judgement.advice;
  }

  #judge(): Judgement & { changed: boolean } {
    const stored = this.#unsaved ?? this.#attempt("the latch", () => this.#file.read());
    const now = Date.now();
    const { advice, memory } = judge(this.#gather(now), stored ?? {}, this.#policy, now);
    return { advice, memory, changed: stored === undefined || gist(stored) !== gist(memory) };
  }

  // Addresses go no further than this method, so nothing after it can print or store one.
  #gather(now: number): Evidence {
    const reading = readingOf(readSnapshot(), now);
    const login = readLogin();
    return {
      reading:
        typeof reading === "string"
          ? reading
          : { ...reading, account: reading.account && digest(reading.account) },
      account: login && digest(login),
      stops: this.#attempt("the stop events", readStops) ?? [],
    };
  }

  #attempt<T>(what: string, read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      this.#warnOnce(`going on without ${what}: ${messageOf(error)}`);
      return undefined;
    }
  }

  #warnOnce(message: string): void {
    if (!this.#warned.has(message)) warn(message);
    this.#warned.add(message);
  }
}

/** Every field that is set, in one order, so that a new field cannot go unsaved. */
function gist(memory: Memory): string {
  const fields = Object.entries(memory).filter(([, value]) => value !== undefined);
  return JSON.stringify(fields.sort(([left], [right]) => compareText(left, right)));
}
