import { loadBinding } from "@watchbill/github/binding-file";
import { GitHub } from "@watchbill/github/client";
import { openRepository } from "@watchbill/github/repository";
import { codeOf } from "@watchbill/shared/errors";
import type { TrackerOptions } from "../options.ts";
import type { Tracker } from "../tracker.ts";
import { GitHubTracker } from "./tracker.ts";

export async function openGitHub(options: TrackerOptions, github: GitHub = new GitHub()): Promise<Tracker> {
  const designLabel = [...(options.designLabel ?? []), ...humanLabels()];
  return new GitHubTracker(await openRepository(github, options.repo), { ...options, designLabel });
}

/** What `attend-queue` puts on an issue that waits for a person. It has none under another tracker. */
function humanLabels(): string[] {
  try {
    return [loadBinding().roles.human];
  } catch (error) {
    if (codeOf(error) === "unsupported_provider") return [];
    throw error;
  }
}
