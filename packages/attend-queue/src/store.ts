// The queue itself is on GitHub. Only settings and locks are on this machine.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Binding, parseBinding } from "@watchbill/github/binding";
import { asBindingFault, bindingPath, loadBinding, projectFolder } from "@watchbill/github/binding-file";
import { warn } from "@watchbill/shared/cli";
import { messageOf, WatchbillError } from "@watchbill/shared/errors";
import { canonicalPath, ensureFolder, readJson, replaceFile } from "@watchbill/shared/files";
import { fleetRoot } from "@watchbill/shared/fleet";
import { withLock } from "@watchbill/shared/lock";
import { validate } from "@watchbill/shared/validate";
import * as z from "zod/mini";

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
