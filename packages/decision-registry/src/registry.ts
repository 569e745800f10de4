// Access to the decisions: how their projects and queues are spelt, and changing them under their locks.
import { messageOf } from "@watchbill/shared/errors";
import { foldProject } from "@watchbill/shared/project/name";
import { type Decision, UNKNOWN_QUEUE } from "@watchbill/shared/schemas/decision";
import { readSettings, type Settings } from "@watchbill/shared/settings";
import type { Context, Decisions, DecisionWriter, Warn } from "@watchbill/storage";

/** The spellings in which projects and queues are stored. Every comparison respells both sides. */
export interface Spelling {
  project: (name: string) => string;
  /** `""`, `<unknown>` or a queue's id. */
  queue: (stamp: string) => string;
}

/** The decisions of one fleet root, for the length of one command. */
export interface Registry {
  decisions: Decisions;
  now: () => number;
  settings: Settings;
  spell: Spelling;
}

/** `root` is for a flag that names another fleet root. */
export function openRegistry({ storage, now, warn }: Context, root?: string): Registry {
  const settings = settingsOrNone(root, warn);
  const project = remembered((name) => foldProject(name, settings.project_aliases));
  const queue = remembered((stamp) => {
    const trimmed = stamp.trim();
    return isRealQueue(trimmed) ? storage.queues.normalId(trimmed) : trimmed;
  });
  const decisions = root === undefined ? storage.decisions : storage.decisionsIn(root);
  return { decisions, now, settings, spell: { project, queue } };
}

// A decision filed without its alias is matched again once the settings are mended; one refused is not.
function settingsOrNone(root: string | undefined, warn: Warn): Settings {
  try {
    return readSettings(root);
  } catch (error) {
    warn(`project names are taken as given, as the settings cannot be read: ${messageOf(error)}`);
    return {};
  }
}

/** Whether a stamp names a queue, rather than saying that the queue is unstated or unknown. */
export function isRealQueue(stamp: string): boolean {
  return stamp !== "" && stamp !== UNKNOWN_QUEUE;
}

// A thousand records share a handful of spellings, and following links costs system calls.
function remembered(respell: (text: string) => string): (text: string) => string {
  const known = new Map<string, string>();
  return (text) => {
    const spelling = known.get(text) ?? respell(text);
    known.set(text, spelling);
    return spelling;
  };
}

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
