import { resolve } from "node:path";
import { expandHome } from "./files/paths.ts";

/** The folder that holds everything shared between projects on this machine. */
export function fleetRoot(): string {
  return resolve(expandHome(process.env.CLAUDE_FLEET_ROOT || "~/.claude/fleet"));
}
