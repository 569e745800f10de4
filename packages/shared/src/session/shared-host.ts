import { readFileSync } from "node:fs";

/** Whether `pid` is a `claude agents` host. Undefined if neither /proc nor ps(1) can be asked. */
export function isSharedHost(pid: number): boolean | undefined {
  const words = commandLineInProc(pid);
  if (words !== undefined) return words[1] === "agents";
  if (commandLineInProc("self") !== undefined) return false;
  // Our own pid is listed too, so that ps fails only if it does not work.
  const { status, stdout } = process
    .getBuiltinModule("node:child_process")
    .spawnSync("ps", ["-ww", "-o", "pid=", "-o", "args=", "-p", `${pid},${process.pid}`], {
      encoding: "utf8",
    });
  if (status !== 0) return undefined;
  // ps joins the words with spaces, and the program's path may have some of its own.
  return new RegExp(`^ *${pid} +(\\S+|/.*/claude) agents( |$)`, "m").test(stdout);
}

function commandLineInProc(pid: number | "self"): string[] | undefined {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0");
  } catch {
    return undefined;
  }
}
