import { join } from "node:path";
import * as z from "zod/mini";
import { ensureFolder, readText, replaceFile } from "./files/index.ts";
import { fleetRoot } from "./fleet.ts";
import { parseJson } from "./json.ts";
import { withLock } from "./lock/index.ts";
import { validate } from "./validate.ts";

const settingsSchema = z.looseObject({
  /** The ntfy topic that questions are pushed to. */
  ntfy_url: z.optional(z.string()),
  /** Pushes get buttons, and a tap answers the question. */
  ntfy_replies: z.optional(z.boolean()),
  /** With replies, a client's permission prompt or plan is pushed whole, and a tap can allow it. */
  ntfy_approvals: z.optional(z.boolean()),
  /** A shell command that is run for each question, with its JSON on stdin. */
  notify_command: z.optional(z.string()),
  /** Other spellings of a project's name, each mapped to the name to use. */
  project_aliases: z.optional(z.record(z.string(), z.string())),
  /** Names that are deliberately not aliases, each mapped to the name that its decisions go by. */
  declined_project_aliases: z.optional(z.record(z.string(), z.string())),
});

export type Settings = z.output<typeof settingsSchema>;

export function settingsPath(root: string = fleetRoot()): string {
  return join(root, "watchbill.json");
}

/** The settings file is optional. A broken one throws. */
export function readSettings(root: string = fleetRoot()): Settings {
  const path = settingsPath(root);
  const text = readText(path)?.trim();
  return text ? validate(settingsSchema, parseJson(text, path), path) : {};
}

/** Saves the given keys and keeps the rest. An undefined value removes its key. */
export async function updateSettings(changes: Settings): Promise<void> {
  const path = settingsPath();
  ensureFolder(fleetRoot());
  await withLock(`${path}.lock`, () => {
    replaceFile(path, `${JSON.stringify({ ...readSettings(), ...changes }, null, 2)}\n`, { underLock: true });
  });
}
