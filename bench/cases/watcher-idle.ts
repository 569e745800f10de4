import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { SECOND } from "@watchbill/shared/time";
import type { Case } from "../measure.ts";

/** V8 collects the garbage of start-up about eight seconds in, once. */
const SETTLING_TIME = 12 * SECOND;
const IDLE_TIME = 20 * SECOND;

function residentMebibytes(pid: number): number {
  return Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
}

/** Of all threads. The scheduler counts nanoseconds, where /proc/PID/stat counts whole ticks. */
function cpuMilliseconds(pid: number): number {
  return readdirSync(`/proc/${pid}/task`)
    .map((thread) => Number.parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, "utf8"), 10))
    .reduce((total, nanoseconds) => total + nanoseconds / 1e6, 0);
}

export const measure: Case = async (box) => {
  const watcher = box.start("watcher-rearm");
  const node = box.start("node", ["-e", "setTimeout(() => {}, 1e6)"]);
  await watcher.printed(/WATCHER_REARM_ARMED/);
  await delay(SETTLING_TIME);
  const cpuBefore = cpuMilliseconds(watcher.pid);
  await delay(IDLE_TIME);
  return [
    {
      work: "Idle watcher's memory",
      value: residentMebibytes(watcher.pid),
      baseline: "idle Node",
      baselineValue: residentMebibytes(node.pid),
      unit: "MiB",
      limit: 1.3,
    },
    {
      work: `Idle watcher's CPU in ${IDLE_TIME / SECOND} s`,
      value: cpuMilliseconds(watcher.pid) - cpuBefore,
      baseline: "0.1% of a core",
      baselineValue: IDLE_TIME / 1000,
      unit: "ms",
      limit: 1,
    },
  ];
};
