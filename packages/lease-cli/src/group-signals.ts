// A signal to the process group reaches the command too, and many programs take a second one as an order
// to skip their clean-up. One to us alone must still be passed on, and Node does not say who sent a signal.
// So an idle shell waits in our group, and says which signals it gets.
import { spawn } from "node:child_process";
import { PASSED_ON } from "@watchbill/shared/child";

// It prints a dot when it is ready and for each line of input, which closes when we end.
const REPORTER = [
  ...PASSED_ON.map((signal) => `trap 'echo ${signal}; hit=1' ${signal.slice("SIG".length)}`),
  "echo .",
  'while hit=; read -r line || [ "$hit" ]; do [ -z "$line" ] || echo .; done',
].join("\n");

/** Gives a test of whether the signal that we have just received has reached `pid` as well. */
export async function detectGroupSignals(pid: number): Promise<(signal: NodeJS.Signals) => Promise<boolean>> {
  const reporter = spawn("/bin/sh", ["-c", REPORTER], { stdio: ["pipe", "pipe", "ignore"], env: {} });
  const reported = new Set<string>();
  const waiting: (() => void)[] = [];
  const ended = new Promise((resolve) => reporter.on("error", resolve).on("exit", resolve));
  const nextDot = (): Promise<unknown> =>
    Promise.race([ended, new Promise<void>((resolve) => waiting.push(resolve))]);
  reporter.stdin.on("error", () => {});
  reporter.stdout.on("data", (data: Buffer) => {
    for (const line of data.toString().split("\n")) {
      if (line === ".") waiting.shift()?.();
      else reported.add(line);
    }
  });
  await nextDot();
  return async (signal) => {
    reporter.stdin.write("?\n");
    await nextDot();
    return reported.delete(signal) && !leadsAGroup(pid);
  };
}

/** Some commands, such as timeout(1), leave our group for one of their own. */
function leadsAGroup(pid: number): boolean {
  try {
    return process.kill(-pid, 0);
  } catch {
    return false;
  }
}
