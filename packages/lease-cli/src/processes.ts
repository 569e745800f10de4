// What the system says about a holder's processes. Without /proc, only the plain probe is left.
import { readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { codeOf } from "@watchbill/shared/errors";
import type { LeaseBody, PidScope } from "@watchbill/shared/schemas/lease";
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
  const running = isRunning(body.pid, body.pid_start);
  if (body.runner_pid !== undefined) {
    return running || isRunning(body.runner_pid, body.runner_start) ? "alive" : "dead";
  }
  if (!running) return "dead";
  return isSharedHost(body.pid) ? "shared-host" : "alive";
}

function isRunning(pid: number, start: number | undefined): boolean {
  if (pid <= 0) return false;
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (codeOf(error) !== "EPERM") return false;
  }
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
