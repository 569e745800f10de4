import { readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { basename } from "node:path";
import { codeOf } from "../errors.ts";

export interface ProcessEntry {
  pid: number;
  parent: number;
  name: string;
  /** The leader of its terminal session, where the system tells. */
  leader?: number;
}

/** This process's parent, its parent and so on, as far as they can be seen. */
export function* ancestors(): Generator<ProcessEntry> {
  for (let entry = readProcess(process.ppid); entry !== undefined; entry = readProcess(entry.parent))
    yield entry;
}

function readProcess(pid: number): ProcessEntry | undefined {
  if (pid <= 0) return undefined;
  try {
    if (process.platform === "linux") {
      const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
      const [, name = "", parent, leader] = /\((.*)\) \S (\d+) \S+ (\d+)/s.exec(stat) ?? [];
      return { pid, parent: Number(parent), name, leader: Number(leader) };
    }
    const { execFileSync } = process.getBuiltinModule("node:child_process");
    const row = execFileSync("ps", ["-o", "ppid=,comm=", "-p", `${pid}`], {
      encoding: "utf8",
      stdio: "pipe",
    });
    const [, parent, path = ""] = /(\d+) (.*)/.exec(row) ?? [];
    return { pid, parent: Number(parent), name: basename(path) };
  } catch {
    return undefined;
  }
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

/** Equal for two processes to which a pid means the same. A container or a sandbox has pids of its own. */
export function pidSpace(): string {
  try {
    return `${hostname()} ${readlinkSync("/proc/self/ns/pid")}`;
  } catch {
    return hostname();
  }
}

/** The clients' sandboxes on Linux hide every process outside them. */
export function isInSandbox(): boolean {
  return readProcess(1)?.name === "bwrap";
}

const FIRST_PARENT = process.ppid;

/** Whether the process that started this one has ended. */
export function isOrphan(): boolean {
  if (process.ppid !== FIRST_PARENT) return true;
  const leader = readProcess(process.pid)?.leader;
  if (leader === undefined) return process.ppid === 1;
  // It may have ended before we first looked. Whatever adopts a process is in another terminal session.
  return leader !== process.pid && leader !== (readProcess(process.ppid)?.leader ?? leader);
}
