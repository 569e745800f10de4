import { spawnSync } from "node:child_process";
import { statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { type Sandbox, sandbox } from "@watchbill/testkit";

export const LIVE = process.pid;
/** Above the largest pid that any system gives out. */
export const DEAD = 2 ** 22 + 1;
export const PAST_TTL = 7300;

export function leases() {
  const box = sandbox();
  const file = (name = "w") => join(box.fleet, "leases", `${name}.lease`);
  const age = (seconds: number, name = "w") => {
    const then = Date.now() / 1000 - seconds;
    utimesSync(file(name), then, then);
  };
  return {
    box,
    file,
    age,
    ageOf: (name = "w") => (Date.now() - statSync(file(name)).mtimeMs) / 1000,
    /** Writes a lease as the Python tool would, or raw text. */
    plant(body: object | string, seconds = 0, name = "w") {
      const fields = { session_slug: "old", pid: DEAD, start_ts: "2026-03-02T09:15:00+00:00" };
      box.write({ [file(name)]: typeof body === "string" ? body : { ...fields, ...body } });
      age(seconds, name);
    },
    /** Runs a verb on the lease `w`, as a session whose pid is ours. */
    verb: (verb: string, args: string[] = [], env: NodeJS.ProcessEnv = {}) =>
      box.run("lease-cli", [`lease-${verb}`, "--name", "w", ...args], {
        env: { CLAUDE_PID: `${LIVE}`, ...env },
      }),
  };
}

/** A process that looks like `claude agents`. */
export async function sharedHost(box: Sandbox) {
  box.write({ agents: "echo ready; read line" });
  const host = box.start("sh", ["agents"]);
  await host.printed(/ready/);
  return host.pid;
}

export function makeFifo(path: string) {
  spawnSync("mkfifo", [path]);
}
