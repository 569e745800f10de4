import { accessSync, constants } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { isDirectory } from "@watchbill/shared/files";
import { fleetRoot } from "@watchbill/shared/fleet";
import type { Plan } from "./plan.ts";

/** The verbs that an agent may run without a prompt. None of them can rule. */
export const AGENT_VERBS = ["ask", "wait", "withdraw"];

export interface Client {
  name: string;
  /** Where its settings are. */
  folder: string;
  isInstalled: () => boolean;
  /** The script that runs this binary for the client, relative to `folder`. */
  launcher: string;
  /** Adds to the plan all that this client needs. Returns what in the user's own settings would defeat that. */
  configure: (plan: Plan) => string[];
}

/** The variables that a client must pass on, even when it is started without them. */
export function fixedVariables(plan: Plan): Record<string, string> {
  return {
    ...(fleetRoot() !== join(homedir(), ".claude", "fleet") && { CLAUDE_FLEET_ROOT: fleetRoot() }),
    ...(plan.record.unattended && { WATCHBILL_UNATTENDED: "1" }),
  };
}

export function findOnPath(name: string): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => folder !== "");
  return folders.map((folder) => resolve(folder, name)).find(isExecutable);
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return !isDirectory(path);
  } catch {
    return false;
  }
}
