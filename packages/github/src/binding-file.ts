import { dirname, join, resolve } from "node:path";
import { codeOf, messageOf, WatchbillError } from "@watchbill/shared/errors";
import { readJson } from "@watchbill/shared/files";
import { findWorktree } from "@watchbill/shared/project/root";
import { type Binding, DEFAULT_BINDING, parseBinding, withOverlay } from "./binding.ts";

export function projectFolder(): string {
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

export function asBindingFault<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (codeOf(error) === "unsupported_provider") throw error;
    throw new WatchbillError("bad_binding", messageOf(error), {
      hint: "Correct the binding, or move it aside and run `attend-queue setup`.",
    });
  }
}
