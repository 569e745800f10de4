import { onTestFinished } from "vitest";
import type { Sandbox } from "../sandbox.ts";
import { serve } from "./serve.ts";
import { StandIn } from "./stand-in.ts";

export { OPERATOR, OUTSIDER, REPO, timestamp } from "./model.ts";
export { NOT_FOUND, primaryRateLimit, problem, secondaryRateLimit } from "./replies.ts";
export { actingAs } from "./serve.ts";
export { StandIn };

/** A stand-in that the sandbox's `gh` talks to, for as long as the current test lasts. */
export async function standInFor(box: Sandbox, github: StandIn = new StandIn()): Promise<StandIn> {
  onTestFinished(await serve(github, box));
  return github;
}
