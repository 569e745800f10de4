import { DEFAULT_BINDING, type Roles } from "@watchbill/github/binding";
import { loadBinding } from "@watchbill/github/binding-file";
import { GitHub } from "@watchbill/github/client";
import { openRepository } from "@watchbill/github/repository";
import { codeOf } from "@watchbill/shared/errors";
import type { TrackerOptions } from "../options.ts";
import type { Tracker } from "../tracker.ts";
import { GitHubTracker } from "./tracker.ts";

export async function openGitHub(options: TrackerOptions, github: GitHub = new GitHub()): Promise<Tracker> {
  const roles = loadRoles();
  return new GitHubTracker(await openRepository(github, options.repo), options, roles);
}

/** The labels with which `attend-queue` passes an issue between people and workers. */
function loadRoles(): Roles {
  try {
    return loadBinding().roles;
  } catch (error) {
    if (codeOf(error) === "unsupported_provider") return DEFAULT_BINDING.roles;
    throw error;
  }
}
