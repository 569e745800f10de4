import { WatchbillError } from "@watchbill/shared/errors";
import { loadConfig, loadProjectConfig, type OrchestratorConfig } from "@watchbill/shared/project/config";
import type { Repository } from "./repository.ts";

export interface Options {
  targetSha: string;
  expectedMain: string;
  projectRoot?: string;
  config?: string;
  mainBranch?: string;
  allowNonAncestor?: boolean;
  revert?: boolean;
  dryRun?: boolean;
}

export interface Request extends Omit<Options, "projectRoot">, Repository {
  /** The folders in which `--target-sha` could be meant. Each worktree has a HEAD of its own. */
  viewpoints: string[];
}

export type GitSettings = OrchestratorConfig["git"];

export async function loadGitSettings({ config, projectRoot }: Repository): Promise<GitSettings | undefined> {
  return (await (config === undefined ? loadProjectConfig(projectRoot) : loadConfig(config)))?.git;
}

export function refusal(detail: string): WatchbillError {
  return new WatchbillError("refused", detail);
}
