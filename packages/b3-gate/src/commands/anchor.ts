import { type Outcome, report, warn } from "@watchbill/shared/cli";
import { WatchbillError } from "@watchbill/shared/errors";
import { uncommittedWork } from "@watchbill/shared/git/checkout";
import { formatTimestamp } from "@watchbill/shared/time";
import { mainTip, openWorktree } from "../freshness.ts";
import type { ProjectOptions } from "../options.ts";
import { loadPolicy } from "../policy.ts";
import { findProject } from "../store/project.ts";

export async function run(options: ProjectOptions & { worktree: string }): Promise<Outcome> {
  const checkout = await openWorktree(options.worktree);
  const policy = await loadPolicy(findProject(options), options);
  if (policy.fault !== undefined) throw new WatchbillError("bad_config", policy.fault);
  const anchor = {
    head_sha: checkout.head,
    main_sha: await mainTip(checkout.root, policy.mainBranch),
    investigated_at: formatTimestamp(options.now ?? Date.now()),
  };
  const work = await uncommittedWork(checkout);
  if (work !== undefined) warn(`check will abort while the worktree has ${work}`);
  return { output: report(anchor, ({ table }) => table(["Field", "Value"], Object.entries(anchor))) };
}
