import { readInput } from "@watchbill/shared/cli";
import { messageOf, WatchbillError } from "@watchbill/shared/errors";
import { isJsonObject, type JsonObject, parseJson } from "@watchbill/shared/json";
import { DatabaseError } from "@watchbill/shared/sqlite";
import { openTasksDbIfPresent, type Task, tasksDbPath } from "@watchbill/shared/tasks-db";
import type { Candidate } from "../eligibility.ts";
import type { TaskOptions } from "../options.ts";

export type Lookup = (Candidate & { reason?: undefined }) | { proposal?: undefined; reason: string };

/** The task's latest proposal, or the one in `--proposal`; or else why there is none. */
export async function findProposal(projectRoot: string, options: TaskOptions): Promise<Lookup> {
  try {
    const holders = (await openTasksDbIfPresent(projectRoot))?.find(options.taskId);
    // A proposal from a file is still bound by its task's description, where there is a task.
    const task = underTag(holders ?? [], options);
    const description = task?.description ?? "";
    if (options.proposal !== undefined)
      return { proposal: await readProposal(options.proposal), description };
    if (holders === undefined)
      throw missing(`${tasksDbPath(projectRoot)} does not exist; pass --proposal FILE`);
    if (task === undefined) throw missing(`no tag holds task ${options.taskId}`);
    if (task.metadataFault !== undefined) throw missing(`task ${task.id}'s ${task.metadataFault}`);
    return {
      proposal: latest(task.metadata.dry_run_proposals, `task ${task.id} (tag ${task.tag})`),
      description,
    };
  } catch (error) {
    const problem = error instanceof DatabaseError ? `unreadable task database (${error.code})` : NO_PROPOSAL;
    return { reason: `${problem}: ${messageOf(error)}` };
  }
}

const NO_PROPOSAL = "no proposal to gate";

function missing(cause: string): WatchbillError {
  return new WatchbillError("no_proposal", cause);
}

function underTag(holders: readonly Task[], { taskId, tag }: TaskOptions): Task | undefined {
  const task = holders.find((holder) => holder.tag === tag);
  if (task !== undefined || holders.length === 0) return task;
  const others = holders.map((holder) => JSON.stringify(holder.tag)).join(", ");
  throw missing(`task ${taskId} is not under --tag ${JSON.stringify(tag)}, but under ${others}`);
}

async function readProposal(path: string): Promise<JsonObject> {
  const source = path === "-" ? "standard input" : path;
  const value = parseJson(await readInput(path), source);
  return latest(Array.isArray(value) ? value : [value], source);
}

function latest(proposals: unknown, owner: string): JsonObject {
  const last: unknown = Array.isArray(proposals) ? proposals.at(-1) : undefined;
  if (isJsonObject(last)) return last;
  throw missing(last === undefined ? `${owner} lists none` : `the last one in ${owner} is not a JSON object`);
}
