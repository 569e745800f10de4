// The queue itself is on GitHub. Only settings and locks are on this machine.
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { warn } from "@watchbill/shared/cli";
import { codeOf, messageOf, WatchbillError } from "@watchbill/shared/errors";
import { canonicalPath, ensureFolder, readJson, replaceFile } from "@watchbill/shared/files";
import { fleetRoot } from "@watchbill/shared/fleet";
import { withLock } from "@watchbill/shared/lock";
import { findWorktree } from "@watchbill/shared/project/root";
import { validate } from "@watchbill/shared/validate";
import * as z from "zod/mini";
import { type Binding, DEFAULT_BINDING, parseBinding, withOverlay } from "./binding.ts";

function projectFolder(): string {
  return resolve(process.env.CLAUDE_PROJECT_DIR || findWorktree());
}

export function bindingPath(): string {
  return resolve(process.env.WORK_ITEM_TRACKER_BINDING || join(projectFolder(), ".work-item-tracker.json"));
}

/** The defaults stand in for a binding that is absent, never for one that is broken. */
export function loadBinding(): Binding {
  const path = bindingPath();
  const overlayPath = join(dirname(path), ".work-item-tracker.local.json");
  return asBindingFault(() => {
    const stored = readJson(path);
    if (stored === undefined && process.env.WORK_ITEM_TRACKER_BINDING) {
      throw new Error(`WORK_ITEM_TRACKER_BINDING names ${path}, which does not exist`);
    }
    const binding = stored === undefined ? DEFAULT_BINDING : parseBinding(stored, path);
    return withOverlay(binding, readJson(overlayPath) ?? {}, overlayPath);
  });
}

/** For the tracker's own verbs, whose callers take exit 3 to mean that this project was never set up. */
export function requireBinding(): Binding {
  const binding = loadBinding();
  if (existsSync(bindingPath())) return binding;
  throw new WatchbillError("no_binding", `there is no binding at ${bindingPath()}`, {
    hint: "Run `attend-queue setup` in the project, and commit the file so that every worktree has it.",
  });
}

/** Rewrites the binding file, if the result is valid. `change` gets undefined when there is none. */
export function updateBinding(change: (stored: unknown) => object): Binding {
  const path = bindingPath();
  const changed = asBindingFault(() => change(readJson(path)));
  const binding = asBindingFault(() => parseBinding(changed, path));
  replaceFile(canonicalPath(path), `${JSON.stringify(changed, null, 2)}\n`, { mode: 0o644 });
  return binding;
}

function asBindingFault<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (codeOf(error) === "unsupported_provider") throw error;
    throw new WatchbillError("bad_binding", messageOf(error), {
      hint: "Correct the binding, or move it aside and run `attend-queue setup`.",
    });
  }
}

const lanesShape = z.object({
  lanes: z.array(
    z.object({
      name: z.nullish(z.string()),
      telemetry: z.nullish(z.object({ issue: z.nullish(z.coerce.number()) })),
    }),
  ),
});

/** The telemetry issues that the lane configuration names. */
export function pinnedTelemetry(): { lane: string; issue: number }[] {
  for (const name of [".work/lanes/lanes.json", ".work/lanes.json"]) {
    const path = join(projectFolder(), name);
    try {
      const stored = readJson(path);
      if (stored === undefined) continue;
      return validate(lanesShape, stored, path).lanes.flatMap(({ name, telemetry }) =>
        telemetry?.issue ? [{ lane: name ?? "", issue: telemetry.issue }] : [],
      );
    } catch (error) {
      warn(`${messageOf(error)}; telemetry issues are known by title and comment alone`);
    }
  }
  return [];
}

export function lockFolder(): string {
  return join(fleetRoot(), "attend-queue");
}

/** Lets one process on this machine act on an item at a time. */
export function withItemLock<T>(id: string, work: () => Promise<T>): Promise<T> {
  ensureFolder(lockFolder());
  return withLock(join(lockFolder(), `${encodeURIComponent(id.toLowerCase())}.lock`), work);
}
