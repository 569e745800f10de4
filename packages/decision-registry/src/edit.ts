// Changing decisions under their locks, many at a time.
import type { Decision } from "@watchbill/shared/schemas/decision";
import type { DecisionWriter } from "@watchbill/storage";
import type { Registry } from "./registry.ts";

/** Collects changes, so that they are saved together. Each `load` sees the changes before it. */
export class Editor {
  readonly #writer: DecisionWriter;
  readonly #loaded = new Map<string, Promise<Decision | undefined>>();
  readonly #changes = new Map<string, Partial<Decision>>();
  readonly #corrupt = new Map<string, (keptAs: string) => void>();

  constructor(writer: DecisionWriter) {
    this.#writer = writer;
  }

  get changedKeys(): string[] {
    return [...this.#changes.keys()];
  }

  load(key: string): Promise<Decision | undefined> {
    const decision = this.#loaded.get(key) ?? this.#writer.load(key);
    this.#loaded.set(key, decision);
    return decision;
  }

  change(key: string, current: Decision, changes: Partial<Decision>): Decision {
    const changed = { ...current, ...changes };
    this.#changes.set(key, { ...this.#changes.get(key), ...changes });
    this.#loaded.set(key, Promise.resolve(changed));
    return changed;
  }

  /** Keeps the corrupt decision that a change will replace. */
  setAside(key: string, tell: (keptAs: string) => void): void {
    this.#corrupt.set(key, tell);
  }

  async save(): Promise<void> {
    for (const [key, tell] of this.#corrupt) tell(await this.#writer.setAside(key));
    await this.#writer.save(this.#changes);
  }
}

/**
 * Runs `edit` with the keys locked, and saves its changes. If it changes any other decision, it is run again
 * with that one locked too. `hints` are keys that it will only look at.
 */
export async function editDecisions<Result>(
  { decisions }: Registry,
  keys: readonly string[],
  edit: (editor: Editor) => Promise<Result>,
  hints: readonly string[] = [],
): Promise<Result> {
  const locked = new Set(keys);
  for (;;) {
    const done = await decisions.write([...locked], async (writer) => {
      const editor = new Editor(writer);
      // Loaded together, they cost one round trip.
      await Promise.allSettled([...locked, ...hints].map((key) => editor.load(key)));
      const result = await edit(editor);
      const unlocked = editor.changedKeys.filter((key) => !locked.has(key));
      for (const key of unlocked) locked.add(key);
      if (unlocked.length > 0) return undefined;
      await editor.save();
      return { result };
    });
    if (done !== undefined) return done.result;
  }
}

/** Saves what `change` makes of a decision. Gives undefined if it has gone or `change` declines. */
export function updateDecision(
  registry: Registry,
  key: string,
  change: (current: Decision) => Partial<Decision> | undefined,
): Promise<Decision | undefined> {
  return editDecisions(registry, [key], async (editor) => {
    const current = await editor.load(key);
    const changes = current && change(current);
    return current && changes && editor.change(key, current, changes);
  });
}
