import { nameFor } from "./known.ts";
import type { Queue } from "./locate.ts";

/** What an unattended watch loop goes by, so that it disturbs no agent's watcher and an audit can find it. */
export function loopOf({ dir, project }: Queue): { lease: string; excludeFile: string } {
  return { lease: `watch-loop-${nameFor(dir, project)}`, excludeFile: `${dir}/.watch-loop-exclude` };
}
