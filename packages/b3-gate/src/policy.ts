import { warn } from "@watchbill/shared/cli";
import { messageOf } from "@watchbill/shared/errors";
import { loadConfig, loadProjectConfig } from "@watchbill/shared/project/config";
import type { ProjectOptions } from "./options.ts";

const DEFAULT_CAP = 6;

export interface Policy {
  cap: number;
  mainBranch?: string;
  /** Why the config could not be loaded. */
  fault?: string;
}

/** A config that cannot be loaded might have forbidden everything, so it gives a cap of 0. */
export async function loadPolicy(root: string, { config, mainBranch }: ProjectOptions): Promise<Policy> {
  try {
    const loaded = await (config === undefined ? loadProjectConfig(root) : loadConfig(config));
    return {
      cap: loaded?.unblock_auto.b3_merge_cap_per_24h ?? DEFAULT_CAP,
      mainBranch: mainBranch ?? loaded?.git.main_branch,
    };
  } catch (error) {
    const fault = `the config cannot be loaded: ${messageOf(error)}`;
    warn(`${fault}. The cap is 0 until it is corrected.`);
    return { cap: 0, fault };
  }
}
