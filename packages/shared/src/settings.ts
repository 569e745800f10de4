import { dirname, join } from "node:path";
import * as z from "zod/mini";
import { warn } from "./cli/streams.ts";
import { ensureFolder, linkTarget, readText, replaceFile } from "./files/index.ts";
import { fleetRoot } from "./fleet.ts";
import { parseJson } from "./json.ts";
import { withLock } from "./lock/index.ts";
import { validate } from "./validate.ts";

// The reference is generated from the one-line comment above each key.
const settingsSchema = z.lazy(() =>
  z.looseObject({
    /** A PostgreSQL address. With it, questions are kept in that database in place of files. */
    database_url: z.optional(z.string()),
    /** The ntfy topic that questions are pushed to. `watchbill notify` sets this and the next two. */
    ntfy_url: z.optional(z.string()),
    /** Pushes get buttons, and a tap answers the question. */
    ntfy_replies: z.optional(z.boolean()),
    /** With replies, a client's permission prompt or plan is pushed whole, and a tap can allow it. */
    ntfy_approvals: z.optional(z.boolean()),
    /** A shell command that is run for each question, with its JSON on stdin. */
    notify_command: z.optional(z.string()),
    /** A shell command that opens an interactive session, for `watch-shift spawn`. */
    spawn_command: z.optional(z.string()),
    /** Other spellings of a project's name, such as `{"web": "shop"}`. `df` for `dark_factory` is built in. */
    project_aliases: z.optional(z.record(z.string(), z.string())),
    /** Names that are deliberately not aliases, each with the name that its decisions go by. Using one warns. */
    declined_project_aliases: z.optional(z.record(z.string(), z.string())),
  }),
);

export type Settings = z.output<typeof settingsSchema>;

export function settingsPath(root: string = fleetRoot()): string {
  return join(root, "watchbill.json");
}

/** The settings file is optional. A broken one throws. */
export function readSettings(root: string = fleetRoot()): Settings {
  const path = settingsPath(root);
  const text = readText(path)?.trim();
  const settings = text ? validate(settingsSchema, parseJson(text, path), path) : {};
  for (const key of Object.keys(settings)) nameIfUnknown(key, path);
  return settings;
}

const named = new Set<string>(["$schema"]);

/** A misspelt key must not pass for a setting that works. A later release may know it, so it only warns. */
function nameIfUnknown(key: string, path: string): void {
  const known = Object.keys(settingsSchema.def.getter().shape);
  if (known.includes(key) || named.has(key)) return;
  named.add(key);
  const letters = (name: string): string => name.toLowerCase().replace(/[^a-z]/g, "");
  const meant = known.find((name) => letters(name) === letters(key));
  const advice = meant ? `did you mean ${meant}?` : `the keys are ${known.join(", ")}`;
  warn(`ignored the unknown key ${JSON.stringify(key)} in ${path}; ${advice}`);
}

/** Saves the given keys and keeps the rest. An undefined value removes its key. */
export async function updateSettings(changes: Settings): Promise<void> {
  const path = settingsPath();
  ensureFolder(fleetRoot());
  await withLock(`${path}.lock`, () => {
    // People keep it among their dotfiles, behind a link.
    const target = linkTarget(path);
    ensureFolder(dirname(target));
    replaceFile(target, `${JSON.stringify({ ...readSettings(), ...changes }, null, 2)}\n`, {
      underLock: true,
    });
  });
}
