import { hash } from "node:crypto";

/** Random choices that one seed repeats. */
export class Dice {
  readonly #seed: string;
  #rolls = 0;

  constructor(seed: string) {
    this.#seed = seed;
  }

  /** From 0 up to, but not including, 1. */
  roll(): number {
    return hash("sha256", `${this.#seed}/${this.#rolls++}`, "buffer").readUInt32BE() / 2 ** 32;
  }

  chance(probability: number): boolean {
    return this.roll() < probability;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[Math.floor(this.roll() * choices.length)] as T;
  }
}
