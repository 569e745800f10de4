import { GitHub } from "@watchbill/shared/github/client";
import { openRepository } from "@watchbill/shared/github/repository";
import type { TrackerOptions } from "../options.ts";
import type { Tracker } from "../tracker.ts";
import { GitHubTracker } from "./tracker.ts";

export async function openGitHub(options: TrackerOptions, github: GitHub = new GitHub()): Promise<Tracker> {
  return new GitHubTracker(await openRepository(github, options.repo), options);
}
