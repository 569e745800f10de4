import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** The folder that holds everything shared between projects on this machine. */
export function fleetRoot(): string {
  return resolve(process.env.CLAUDE_FLEET_ROOT || join(homedir(), ".claude", "fleet"));
}
