import { spawn } from "node:child_process";

/**
 * A hook that is killed outright cannot clear its notification. This leaves a shell to do so, which learns
 * of the death when its input closes. The function that it returns ends that shell.
 */
export function clearPushIfKilled(): () => void {
  const command = [process.execPath, process.argv[1] ?? "", "hook", "after-kill"];
  const shell = spawn("/bin/sh", ["-c", 'read -r _; exec "$@"', "sh", ...command], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  shell.on("error", () => {});
  return () => shell.kill();
}
