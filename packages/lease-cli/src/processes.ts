// What the system says about a holder's processes. Without /proc, only the plain probe is left.
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { spacedJson } from "@watchbill/shared/json";
import type { LeaseBody, PidScope } from "@watchbill/shared/schemas/lease";
import { isRunning } from "@watchbill/shared/session/processes";
import { isSharedHost } from "@watchbill/shared/session/shared-host";
import { type Liveness, reachOf } from "./staleness.ts";

// In /proc/<pid>/stat, counted from the field after the program's name.
const STATE_FIELD = 0;
const START_FIELD = 19;

export function currentScope(): PidScope {
  return {
    host: hostname(),
    boot_id: ifKnown(() => readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim()),
    pid_namespace: ifKnown(() => readlinkSync("/proc/self/ns/pid")),
  };
}

export function startOf(pid: number): number | undefined {
  return statusOf(pid)?.start;
}

export function probe(body: LeaseBody): Liveness {
  if (body.pid <= 0) return "dead";
  const reach = reachOf(body, currentScope());
  if (reach !== "here") return reach === "earlier-boot" ? "dead" : "unknown";
  const running = isSameProcess(body.pid, body.pid_start);
  if (body.runner_pid !== undefined) {
    const isOver =
      !running &&
      !isSameProcess(body.runner_pid, body.runner_start) &&
      !isSameProcess(body.follower_pid ?? 0, body.follower_start) &&
      descendantsOf(body).length === 0;
    return isOver ? "dead" : "alive";
  }
  if (!running) return "dead";
  return isSharedHost(body.pid) ? "shared-host" : "alive";
}

/**
 * The processes that have a run's slug in their environment. The follower misses those that closed their
 * descriptors, as the children of Python and Node do.
 */
export function descendantsOf({ session_slug, follower_pid, pid_start = 0 }: LeaseBody): number[] {
  if (follower_pid === undefined) return [];
  const mark = `"slug": ${spacedJson(session_slug)}`;
  return (ifKnown(() => readdirSync("/proc")) ?? [])
    .map(Number)
    .filter(
      (pid) =>
        pid > 0 &&
        (statusOf(pid)?.start ?? -1) >= pid_start &&
        ifKnown(() => readFileSync(`/proc/${pid}/environ`).includes(mark)),
    );
}

/** A run's command and descendants, as far as they can be named. */
export function runProcesses(body: LeaseBody): number[] {
  return [
    ...new Set([...(isSameProcess(body.pid, body.pid_start) ? [body.pid] : []), ...descendantsOf(body)]),
  ];
}

function isSameProcess(pid: number, start: number | undefined): boolean {
  if (pid <= 0 || !isRunning(pid)) return false;
  const status = start === undefined ? undefined : statusOf(pid);
  return status === undefined || (status.start === start && !status.zombie);
}

function statusOf(pid: number): { start: number; zombie: boolean } | undefined {
  return ifKnown(() => {
    const text = readFileSync(`/proc/${pid}/stat`, "utf8");
    // The name is in brackets, and may itself hold brackets and spaces.
    const fields = text.slice(text.lastIndexOf(")") + 2).split(" ");
    return { start: Number(fields[START_FIELD]), zombie: fields[STATE_FIELD] === "Z" };
  });
}

function ifKnown<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
