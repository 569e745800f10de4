import { messageOf } from "@watchbill/shared/errors";
import { foldProject } from "@watchbill/shared/project/name";
import { UNKNOWN_QUEUE } from "@watchbill/shared/schemas/decision";
import { readSettings, type Settings } from "@watchbill/shared/settings";
import type { Context, Decisions, Warn } from "@watchbill/storage";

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
