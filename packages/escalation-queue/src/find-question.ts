import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  callerQueues,
  type FiledQuestion,
  findQuestion,
  type Place,
} from "@watchbill/escalations/asking/find";
import { findWorktree, projectAround } from "@watchbill/shared/project/root";
import { askerFromShell } from "@watchbill/shared/session/asker";
import type { Context, Queue, QueueOptions } from "@watchbill/storage";

/** The question that the caller means by an id, though it may have changed folder since it asked. */
export async function findCallersQuestion(
  context: Context,
  queue: Queue,
  options: QueueOptions,
  id: string,
): Promise<FiledQuestion> {
  const { caller } = context;
  const [, ...others] = await callerQueues(context, queue, options);
  const isScriptAtLarge = caller.session === null && (options.queueDir ?? options.projectRoot) === undefined;
  const around = isScriptAtLarge ? await superprojects(context, caller.worktree) : [];
  return findQuestion(
    [{ queue, caller }, ...others.map((other) => ({ queue: other, caller })), ...around],
    id,
  );
}

/** A script has no session to remember where it asked. In a submodule, it may have come from further out. */
async function superprojects(context: Context, worktree: string): Promise<Place[]> {
  const outer = findWorktree(dirname(worktree));
  if (outer === worktree || !existsSync(join(outer, ".git"))) return [];
  const projectRoot = projectAround(outer);
  // A linked worktree inside its own checkout is another agent's place of work.
  if (projectRoot === projectAround(worktree)) return [];
  const queue = await context.storage.queues.locate({ projectRoot }).catch(() => undefined);
  const place = queue === undefined ? [] : [{ queue, caller: askerFromShell({}, outer) }];
  return [...place, ...(await superprojects(context, outer))];
}
