import { join } from "node:path";
import { isPresent } from "../files/index.ts";
import type { OrchestratorConfig } from "./config-file.ts";

export type { OrchestratorConfig };

const CONFIG_FILE = "dark-factory-orchestrator.yaml";

/** The project's orchestrator config, if it has one. Its mere presence means an orchestrator runs it. */
export function findConfigFile(projectRoot: string): string | undefined {
  // A link to nowhere is a broken config, not an absent one.
  return isPresent(`${projectRoot}/${CONFIG_FILE}`) ? join(projectRoot, CONFIG_FILE) : undefined;
}

/** Loads a config, with its defaults filled in. A missing or invalid file throws `bad_config`. */
export async function loadConfig(path: string): Promise<OrchestratorConfig> {
  return (await import("./config-file.ts")).readConfigFile(path, process.env);
}

/** The config of the project at `projectRoot`, or undefined if it has none. */
export async function loadProjectConfig(projectRoot: string): Promise<OrchestratorConfig | undefined> {
  const path = findConfigFile(projectRoot);
  return path === undefined ? undefined : loadConfig(path);
}
