import { loopOf, watcherLease } from "@watchbill/escalations/watchers";
import { lines, type Outcome, warn } from "@watchbill/shared/cli";
import { findProjectRoot, projectAround } from "@watchbill/shared/project/root";
import type { QueueOptions } from "@watchbill/storage";
import { openQueue } from "../open-queue.ts";

export async function run(options: QueueOptions & { create?: boolean }): Promise<Outcome> {
  const { queue } = await openQueue(options);
  if (options.projectRoot !== undefined) warnIfAgentsFileElsewhere(findProjectRoot(options.projectRoot));
  if (options.create) await queue.ensure();
  const loop = loopOf(queue);
  const facts = {
    queue_dir: queue.id,
    kind: queue.kind,
    project: queue.project ?? null,
    project_root: queue.projectRoot ?? null,
    orchestrator: queue.orchestrated,
    watcher_lease: watcherLease(queue),
    loop_lease: loop.lease,
    loop_exclude_file: loop.excludeList.location,
  };
  // Scripts use these paths, so their spaces must stay exactly as they are.
  const text = Object.entries(facts).map(([name, value]) =>
    `${name}=${value ?? ""}`.replace(/\p{Cc}/gu, "?"),
  );
  return { output: lines(text, facts) };
}

/** A watcher that is given a linked worktree or a subfolder would wait on a queue that nobody files to. */
function warnIfAgentsFileElsewhere(root: string): void {
  const usual = projectAround(root);
  if (usual !== root) warn(`agents in ${root} file to the project ${usual}, unless they name this one too`);
}
