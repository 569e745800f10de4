import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { codeOf } from "../errors.ts";

export interface ProcessEntry {
  pid: number;
  parent: number;
  name: string;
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
      const [, name = "", parent] =
        /\((.*)\) \S (\d+)/s.exec(readFileSync(`/proc/${pid}/stat`, "utf8")) ?? [];
      return { pid, parent: Number(parent), name };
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
