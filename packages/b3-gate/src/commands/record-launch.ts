import { jsonLine, type Outcome } from "@watchbill/shared/cli";
import { checkName } from "@watchbill/shared/limits";
import { launchKey, withLaunch } from "../ledger.ts";
import type { TaskOptions } from "../options.ts";
import { findProject } from "../store/project.ts";
import { findProposal } from "../store/proposal.ts";
import { updateState } from "../store/state.ts";

interface Options extends TaskOptions {
  expectHeadSha?: string;
  expectInvestigatedAt?: string;
}

export async function run(options: Options): Promise<Outcome> {
  const taskId = checkName("--task-id", options.taskId);
  const projectRoot = findProject(options);
  const { proposal, reason } = await findProposal(projectRoot, options);
  if (proposal === undefined) return refuse({ error: "no proposal found", reason });

  const key = launchKey({ ...proposal, task_id: taskId });
  const { expectHeadSha = key.head_sha, expectInvestigatedAt = key.investigated_at } = options;
  if (expectHeadSha !== key.head_sha || expectInvestigatedAt !== key.investigated_at) {
    return refuse({
      error: "proposal changed",
      reason: `the latest proposal has head_sha ${key.head_sha} and investigated_at ${key.investigated_at}; check it first`,
    });
  }

  return updateState(projectRoot, ({ state, fault }, save) => {
    if (state === undefined) return refuse({ reason: fault });
    const next = withLaunch(state, key, options.now ?? Date.now());
    if (next !== undefined) save(next);
    return { output: jsonLine({ recorded: next !== undefined, already_attempted: next === undefined }) };
  });
}

function refuse(why: { error?: string; reason: string }): Outcome {
  return { output: jsonLine({ recorded: false, already_attempted: false, ...why }) };
}
