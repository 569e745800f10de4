// How long a process that waits on a folder takes to exit once a file is renamed into it.
import { once } from "node:events";
import { renameSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import type { Child } from "@watchbill/testkit/child";
import type { Sandbox } from "@watchbill/testkit/sandbox";
import { alternate, type Figure } from "./measure.ts";

/** A ready line comes just before the process goes to sleep. */
const TIME_TO_FALL_ASLEEP = 40;
/** The kernel takes anything from 0 to 25 ms to free `inotifywait`'s watch at exit, so a median needs many samples. */
const ROUNDS = 151;

/** Prepares a file, and returns the rename that publishes it. */
export function staged(box: Sandbox, path: string, content: object): () => void {
  box.write({ staged: content });
  return () => renameSync(box.path("staged"), box.path(path));
}

export async function timeToExit(waiter: Child, publish: () => void): Promise<number> {
  await delay(TIME_TO_FALL_ASLEEP);
  if (!waiter.running) throw new Error(`${waiter.process.spawnfile} did not wait: ${waiter.stderr}`);
  const exit = once(waiter.process, "exit");
  const start = performance.now();
  publish();
  const [status] = await exit;
  const elapsed = performance.now() - start;
  if (status !== 0) throw new Error(`${waiter.process.spawnfile} failed: ${(await waiter.finished).stderr}`);
  return elapsed;
}

/** A figure whose baseline is `inotifywait`, woken by a like rename into the same folder. */
export async function againstInotifywait(
  box: Sandbox,
  folder: string,
  { work, limit }: Pick<Figure, "work" | "limit">,
  sample: () => Promise<number>,
): Promise<Figure> {
  const baseline = async (): Promise<number> => {
    const waiter = box.start("inotifywait", ["--event", "moved_to", folder]);
    await waiter.printed(/Watches established/);
    return timeToExit(waiter, staged(box, `${folder}/baseline`, {}));
  };
  const [value, baselineValue] = await alternate(sample, baseline, ROUNDS);
  return { work, value, baseline: "inotifywait", baselineValue, unit: "ms", limit };
}
