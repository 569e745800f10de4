import { jsonLine, note, type Outcome, warn } from "@watchbill/shared/cli";
import { EXIT, messageOf } from "@watchbill/shared/errors";
import { canonicalPath } from "@watchbill/shared/files";
import { git, gitList } from "@watchbill/shared/git/run";
import { findProjectRoot } from "@watchbill/shared/project/root";
import { counted } from "@watchbill/shared/text";
import { catchSignals } from "../interruption.ts";
import { describeLeftover, isUndoOf, settleLeftover } from "../leftover.ts";
import { planMove } from "../plan.ts";
import { commonDirOf } from "../repository.ts";
import type { Options, Request } from "../request.ts";
import { type Commit, type Result, resultOf } from "../result.ts";
import { adviceIfPushed, asRevert } from "../revert.ts";
import { exclusively, readJournal } from "../store/journal.ts";
import { type Attempt, attemptMove } from "../swap.ts";

export async function run(options: Options): Promise<Outcome> {
  const { result, ...rest } = await locate(options)
    .then((request) =>
      options.dryRun ? preview(request) : exclusively(request.commonDir, () => recover(request)),
    )
    .catch((error: unknown): Result => ({ result: "error", detail: messageOf(error) }));
  if (rest.detail !== undefined) note(`error: ${rest.detail}`);
  if (result === "cas_failed")
    note(`Nothing moved: main is at ${rest.current_main}, not ${options.expectedMain}.`);
  if (rest.undo !== undefined) note(`Main has moved. To undo that: ${rest.undo}`);
  if (rest.hint !== undefined) warn(rest.hint);
  return {
    output: jsonLine({ result, target_sha: options.targetSha, ...rest }),
    exitCode: result === "error" || result === "cas_failed" ? EXIT.failed : EXIT.done,
  };
}

async function locate(options: Options): Promise<Request> {
  const projectRoot = findProjectRoot(options.projectRoot);
  const commonDir = await commonDirOf(projectRoot);
  const isInside = (await commonDirOf(".").catch(() => undefined)) === commonDir;
  const here = isInside ? await topOf(".") : projectRoot;
  const viewpoints = options.projectRoot === undefined ? [here] : [...new Set([here, projectRoot])];
  return { ...options, projectRoot, commonDir, viewpoints };
}

/** A bare repository has no worktree, so the folder itself must do. */
async function topOf(folder: string): Promise<string> {
  return canonicalPath(await git(folder, ["rev-parse", "--show-toplevel"]).catch(() => folder));
}

async function recover(request: Request): Promise<Result> {
  const signal = catchSignals();
  const { finished, undoes } = await settleLeftover(request, signal, request);
  if (finished !== undefined) return resultWithAdvice(finished, request);
  const plan = await planMove(request, undoes);
  const move = request.revert ? await asRevert(plan.move, request.projectRoot) : plan.move;
  signal.throwIfAborted();
  const attempt = await attemptMove({ ...plan, move }, request, signal);
  if (signal.aborted) attempt.faults.unshift(messageOf(signal.reason));
  return resultWithAdvice(attempt, request);
}

async function resultWithAdvice(attempt: Attempt, request: Request): Promise<Result> {
  // Main has moved by now, and a failure here must not hide that.
  const hint = attempt.moved
    ? await adviceIfPushed(attempt.move, request.projectRoot).catch(() => undefined)
    : undefined;
  return { ...resultOf(attempt, request), hint };
}

async function preview(request: Request): Promise<Result> {
  const leftover = readJournal(request.commonDir);
  if (leftover !== undefined) warn(`${describeLeftover(leftover)}; a run without --dry-run will finish it`);
  const undoes = leftover && isUndoOf(leftover, request) ? leftover : undefined;
  const { move, tip } = await planMove(request, undoes);
  if (tip !== move.from) return { result: "cas_failed", current_main: tip };
  const log = ["log", "-z", "--no-show-signature", "--format=%H%n%an%n%s", `${move.to}..${move.from}`, "--"];
  const leaving = (await gitList(request.projectRoot, log)).map((entry): Commit => {
    const [sha = "", author = "", subject = ""] = entry.split("\n");
    return { sha, author, subject };
  });
  note(
    `${counted(leaving.length, "commit")} would ${request.revert ? "be reverted on" : "leave"} ${move.ref}.`,
  );
  for (const { sha, subject } of leaving) note(`${sha.slice(0, 12)} ${subject}`);
  const hint = request.revert ? undefined : await adviceIfPushed(move, request.projectRoot);
  return { result: "dry_run", leaving, hint };
}
