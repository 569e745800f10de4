import type { Child, Finished } from "./child.ts";
import type { Sandbox } from "./sandbox.ts";

/** Has flock(1) take a lock, as another program would. It lets go when its stdin is closed. */
export async function holdLock(box: Sandbox, path: string): Promise<Child> {
  const holder = box.start("flock", [path, "-c", "echo held; cat"]);
  await holder.printed(/held/);
  return holder;
}

/** Runs a line of shell on a pseudo-terminal, without colour. Both streams come back as stdout. */
export function runOnTerminal(box: Sandbox, command: string): Promise<Finished> {
  return box.run("script", ["-qec", command, "/dev/null"], { env: { NO_COLOR: "1" } });
}
