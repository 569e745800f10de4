import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import type { Writable } from "node:stream";
import { exitCodeOf } from "@watchbill/shared/child";
import { RUN_VARIABLE } from "./identity.ts";

// The shell becomes the command, so its pid is the command's. If we die first, `read` fails.
const GATE = `IFS= read -r ${RUN_VARIABLE} <&3 && export ${RUN_VARIABLE} && exec "$@" 3<&-`;

/** A command that has a pid, but runs nothing until it is let through. */
export interface GatedCommand {
  child: ChildProcess;
  pid: number;
  exitCode: Promise<number>;
  /** Starts it, with this value for RUN_VARIABLE. */
  open: (leases: string) => void;
  cancelUnlessOpen: () => void;
}

export async function spawnGated(command: readonly string[]): Promise<GatedCommand> {
  const [shell, ...flags] = faithfulShell();
  const child = spawn(shell, [...flags, "-c", GATE, "lease-run", ...command], {
    stdio: ["inherit", "inherit", "inherit", "pipe"],
  });
  await once(child, "spawn");
  // A signal may end the shell while it waits, and its exit code then says so.
  const gate = (child.stdio[3] as Writable).on("error", () => {});
  return {
    child,
    pid: child.pid as number,
    exitCode: exitCodeOf(child),
    open: (leases) => gate.end(`${leases}\n`),
    cancelUnlessOpen: () => gate.writableEnded || gate.destroy(),
  };
}

/** Debian's sh drops variables with names such as `app.mode`. With these flags, bash only passes them on. */
function faithfulShell(): [string, ...string[]] {
  const hasOddNames = Object.keys(process.env).some((name) => !/^[A-Za-z_]\w*$/.test(name));
  return hasOddNames && existsSync("/bin/bash") ? ["/bin/bash", "--norc", "-p"] : ["/bin/sh"];
}
