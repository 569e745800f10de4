import { warn } from "@watchbill/shared/cli";
import { messageOf } from "@watchbill/shared/errors";
import { canonicalPath } from "@watchbill/shared/files";
import { fleetRoot } from "@watchbill/shared/fleet";
import { foldProject } from "@watchbill/shared/project/name";
import { UNKNOWN_QUEUE } from "@watchbill/shared/schemas/decision";
import { readSettings, type Settings } from "@watchbill/shared/settings";

/** The spellings in which projects and queues are stored. Every comparison respells both sides. */
export interface Spelling {
  project: (name: string) => string;
  queue: (stamp: string) => string;
}

/** The decisions of one fleet root, for the length of one command. */
export interface Registry {
  root: string;
  settings: Settings;
  spell: Spelling;
}

export function openRegistry(root: string = fleetRoot()): Registry {
  const settings = settingsOrNone(root);
  const project = remembered((name) => foldProject(name, settings.project_aliases));
  return { root, settings, spell: { project, queue: remembered(normalQueue) } };
}

// A decision filed without its alias is matched again once the settings are mended; one refused is not.
function settingsOrNone(root: string): Settings {
  try {
    return readSettings(root);
  } catch (error) {
    warn(`project names are taken as given, as the settings cannot be read: ${messageOf(error)}`);
    return {};
  }
}

/** Whether a stamp names a folder, rather than saying that the queue is unstated or unknown. */
export function isRealQueue(stamp: string): boolean {
  return stamp !== "" && stamp !== UNKNOWN_QUEUE;
}

/** A queue stamp as it is stored and compared: `""`, `<unknown>` or a canonical path. */
export function normalQueue(stamp: string): string {
  const trimmed = stamp.trim();
  return isRealQueue(trimmed) ? canonicalPath(trimmed) : trimmed;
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
