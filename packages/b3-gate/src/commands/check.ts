import { jsonLine, type Outcome, warn } from "@watchbill/shared/cli";
import { checkName } from "@watchbill/shared/limits";
import { type Age, ageOf, whyAgeIsDoubtful } from "../age.ts";
import { whyIneligible } from "../eligibility.ts";
import { findStaleness, type Site } from "../freshness.ts";
import { launchKey, slotsLeft, wasLaunched } from "../ledger.ts";
import type { TaskOptions } from "../options.ts";
import { loadPolicy } from "../policy.ts";
import { abort, type Ruling } from "../ruling.ts";
import { findProject } from "../store/project.ts";
import { findProposal, type Lookup } from "../store/proposal.ts";
import { readState } from "../store/state.ts";

interface Options extends TaskOptions {
  worktree: string;
  category?: string;
}

export async function run(options: Options): Promise<Outcome> {
  const { worktree, category, now = Date.now() } = options;
  const taskId = checkName("--task-id", options.taskId);
  const projectRoot = findProject(options);
  const policy = await loadPolicy(projectRoot, options);
  const found = await findProposal(projectRoot, options);
  const { proposal } = found;
  const age = ageOf(proposal?.investigated_at, now);
  const ruling = await judge(found, category, age, { worktree, projectRoot, policy });
  const { state, fault } = readState(projectRoot);
  if (fault !== undefined) warn(fault);
  const key = proposal && launchKey({ ...proposal, task_id: taskId });
  return {
    output: jsonLine({
      ...ruling,
      head_sha: proposal?.head_sha ?? null,
      main_sha: proposal?.main_sha ?? null,
      investigated_at: proposal?.investigated_at ?? null,
      ...age,
      cap_remaining: state === undefined ? 0 : slotsLeft(state, policy.cap, now),
      already_attempted: key !== undefined && wasLaunched(state?.launches ?? [], key),
    }),
  };
}

/** The first objection wins, and `fresh` is only what is left when there is none. */
async function judge(found: Lookup, category: string | undefined, age: Age, site: Site): Promise<Ruling> {
  if (found.proposal === undefined) return abort(found.reason);
  const ineligible = whyIneligible(found, category);
  if (ineligible !== undefined) return abort(ineligible);
  const stale = await findStaleness(found.proposal, site);
  if (stale !== undefined) return stale;
  const doubt = whyAgeIsDoubtful(age);
  if (doubt !== undefined) return abort(doubt);
  return { verdict: "fresh", reason: "low risk, and nothing that the proposal relies on has changed" };
}
