// A kill leaves the page cache intact, so it cannot show a missing sync. The order of the calls can.
import { dirname } from "node:path";
import { holdsState } from "./state.ts";
import { isPrint, type Step } from "./trace.ts";

/** What a power cut just after these steps could undo. */
export function unsynced(steps: readonly Step[]): string[] {
  const contents = new Set<string>();
  const names = new Set<string>();
  const publishedEarly: string[] = [];
  for (const { kind, paths, tookEffect } of steps) {
    const [path = "", target = ""] = paths;
    if (!tookEffect || path === "stdout" || path === "stderr") continue;
    if (kind === "sync") {
      contents.delete(path);
      for (const name of names) if (dirname(name) === path) names.delete(name);
    } else if (kind !== "touch") {
      if (kind === "write") contents.add(path);
      if (kind === "unlink") {
        contents.delete(path);
        for (const name of names) if (dirname(name) === path) names.delete(name);
      }
      // A later sync is too late: the name could reach the disk before the contents.
      if (target && contents.has(path)) publishedEarly.push(target);
      for (const name of paths) names.add(name);
    }
  }
  return [
    ...[...publishedEarly, ...contents].filter(holdsState).map((path) => `the contents of ${path}`),
    ...[...names].filter(holdsState).map((path) => `the name ${path}`),
  ];
}

export function beforePrinting(steps: readonly Step[]): Step[] {
  const print = steps.findIndex(isPrint);
  return steps.slice(0, print === -1 ? undefined : print);
}
