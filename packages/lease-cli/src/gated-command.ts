import { type ChildProcess, type IOType, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import type { Socket } from "node:net";
import { setImmediate as nextTurn } from "node:timers/promises";
import { exitCodeOf } from "@watchbill/shared/child";
import { FENCE_VARIABLES } from "@watchbill/storage/fenced";
import { RUN_VARIABLE } from "./identity.ts";
import type { Inheritance } from "./inheritance.ts";

/** A plain sh can name no higher descriptor, so a script will not reuse one above it. */
const HIGHEST_IN_SH = 9;

const VARIABLES = [...FENCE_VARIABLES, RUN_VARIABLE].join(" ");

/** A command that has a pid, but runs nothing until it is let through. */
export interface GatedCommand {
  child: ChildProcess;
  pid: number;
  /** Lives until every process that has inherited a descriptor from the command has ended. */
  followerPid: number;
  exitCode: Promise<number>;
  /** Starts it, with a value for each of VARIABLES. Only the last may have spaces. */
  open: (...values: string[]) => void;
  cancelUnlessOpen: () => void;
  /** Once the command has exited: whether any process still has that descriptor. */
  leftProcesses: () => Promise<boolean>;
}

export async function spawnGated(
  command: readonly string[],
  { descriptors, ignoredSignals, env }: Inheritance,
): Promise<GatedCommand> {
  const firstFree = (from: number): number => (descriptors.includes(from) ? firstFree(from + 1) : from);
  const gateAt = firstFree(3);
  const markerAt = firstFree(Math.max(gateAt, 2 * HIGHEST_IN_SH) + 1);
  const stdio = Array.from({ length: Math.max(markerAt, ...descriptors) + 1 }, (_, at): IOType | number => {
    if (at === gateAt || at === markerAt) return "pipe";
    return at < 3 || descriptors.includes(at) ? at : "ignore";
  });
  // The shell becomes the command, so its pid is the command's. If we die first, `read` fails.
  const script = [
    ...ignoredSignals.map((signal) => `trap '' ${signal}`),
    `IFS=" " read -r ${VARIABLES} <&${gateAt}`,
    `export ${VARIABLES}`,
    `exec "$@" ${gateAt}<&-`,
  ].join(" && ");
  const [shell, ...flags] = chooseShell(env, gateAt);
  const child = spawn(shell, [...flags, "-c", script, "lease-run", ...command], { stdio, env });
  await once(child, "spawn");
  const exitCode = exitCodeOf(child);
  // A signal may end the shell while it waits, and its exit code then says so.
  const [gate, marker] = [gateAt, markerAt].map((at) =>
    (child.stdio[at] as Socket).on("error", () => {}),
  ) as [Socket, Socket];
  const follower = spawn("/bin/sh", ["-c", "exec cat"], {
    stdio: [marker, "ignore", "ignore"],
    env: { PATH: `${env.PATH}:/usr/bin:/bin` },
    cwd: "/",
    detached: true,
  });
  await once(follower, "spawn");
  marker.resume();
  return {
    child,
    pid: child.pid as number,
    followerPid: follower.pid as number,
    exitCode,
    open: (...values) => gate.end(`${values.join(" ")}\n`),
    cancelUnlessOpen: () => gate.writableEnded || gate.destroy(),
    async leftProcesses(): Promise<boolean> {
      // A process closes its descriptors before it exits, so one more poll shows the end of the stream.
      await nextTurn();
      await nextTurn();
      return !marker.readableEnded;
    },
  };
}

/** Debian's sh drops variables with names such as `app.mode`. With these flags, bash only passes them on. */
function chooseShell(env: NodeJS.ProcessEnv, gateAt: number): [string, ...string[]] {
  const needsBash = gateAt > HIGHEST_IN_SH || Object.keys(env).some((name) => !/^[A-Za-z_]\w*$/.test(name));
  return needsBash && existsSync("/bin/bash") ? ["/bin/bash", "--norc", "-p"] : ["/bin/sh"];
}
