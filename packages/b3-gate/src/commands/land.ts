import { isDeepStrictEqual } from "node:util";
import { catchSignals } from "@watchbill/recover-main/interruption";
import { settleLeftover } from "@watchbill/recover-main/leftover";
import { commonDirOf } from "@watchbill/recover-main/repository";
import { refusal } from "@watchbill/recover-main/request";
import { exclusively } from "@watchbill/recover-main/store/journal";
import { jsonLine, note, type Outcome, warn } from "@watchbill/shared/cli";
import { EXIT, messageOf, UsageError } from "@watchbill/shared/errors";
import { checkName } from "@watchbill/shared/limits";
import { openWorktree } from "../freshness.ts";
import { type LandRequest, landFix } from "../land/land-fix.ts";
import { isOnMain, settleSlot } from "../land/slot.ts";
import { removeTrialWorktrees } from "../land/trial.ts";
import { launchKey } from "../ledger.ts";
import type { TaskOptions } from "../options.ts";
import { loadPolicy } from "../policy.ts";
import { type Landing, readLandings, withLandingLock } from "../store/landings.ts";
import { findProject } from "../store/project.ts";
import { findProposal } from "../store/proposal.ts";

interface Options extends TaskOptions {
  worktree: string;
  verify: string;
}

type Result = { landed: true; sha: string; warning?: string } | { landed: false; reason: string };

export async function run(options: Options): Promise<Outcome> {
  const taskId = checkName("--task-id", options.taskId);
  if (options.verify.trim() === "") {
    throw new UsageError(
      "--verify is empty",
      "Pass the command that checks the project, such as 'npm test'.",
    );
  }
  const result = await loadRequest(findProject(options), { ...options, taskId })
    .then((request) => withLandingLock(request.commonDir, () => land(request)))
    .catch((error: unknown): Result => ({ landed: false, reason: messageOf(error) }));
  if (!result.landed) note(`Not landed: ${result.reason}`);
  else if (result.warning !== undefined) warn(result.warning);
  return { output: jsonLine(result), exitCode: result.landed ? EXIT.done : EXIT.failed };
}

async function loadRequest(projectRoot: string, options: Options): Promise<LandRequest> {
  const policy = await loadPolicy(projectRoot, options);
  if (policy.fault !== undefined) throw refusal(policy.fault);
  const found = await findProposal(projectRoot, options);
  if (found.proposal === undefined) throw refusal(found.reason);
  return {
    ...found,
    projectRoot,
    policy,
    config: options.config,
    commonDir: await commonDirOf(projectRoot),
    worktree: options.worktree,
    checkout: await openWorktree(options.worktree),
    launch: launchKey({ ...found.proposal, task_id: options.taskId }),
    verifyCommand: options.verify,
    clock: () => options.now ?? Date.now(),
  };
}

/** The result is read from git, so it is the same whether this run or a killed one moved main. */
async function land(request: LandRequest): Promise<Result> {
  const { projectRoot, commonDir, checkout } = request;
  const signal = catchSignals();
  const problems: string[] = [];
  const noteProblem = (error: unknown): unknown => problems.push(messageOf(error));

  await exclusively(commonDir, () => settleLeftover(request, signal)).catch(noteProblem);
  await settleSlot(request).catch(noteProblem);
  if (problems.length === 0 && findLanding(request) === undefined) {
    await landFix(request, signal).catch(noteProblem);
    await settleSlot(request).catch(noteProblem);
  }
  await removeTrialWorktrees(projectRoot).catch(noteProblem);

  const landing = findLanding(request);
  const problem = problems.join("; ");
  if (landing?.fix === checkout.head && (await isOnMain(landing, projectRoot))) {
    return { landed: true, sha: landing.sha, warning: problem || undefined };
  }
  const repeat = `this proposal landed once, as ${landing?.sha}, and main or the worktree has changed since; investigate again`;
  return { landed: false, reason: problem || repeat };
}

function findLanding({ commonDir, launch }: LandRequest): Landing | undefined {
  const { landed, pending } = readLandings(commonDir);
  return [...landed, pending].find((landing) => isDeepStrictEqual(landing?.launch, launch));
}
