import { existsSync } from "node:fs";
import { tasksDbPath } from "../tasks-db.ts";
import { findConfigFile } from "./config.ts";

/** Whether a project has an orchestrator's config or task store. One with neither is a plain repository. */
export function hasOrchestratorFiles(projectRoot: string): boolean {
  return findConfigFile(projectRoot) !== undefined || existsSync(tasksDbPath(projectRoot));
}
