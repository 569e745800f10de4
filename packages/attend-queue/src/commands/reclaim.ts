import { GitHub } from "@watchbill/github/client";
import { openRepository, type Repository } from "@watchbill/github/repository";
import { jsonLine, type Outcome, progress, warn } from "@watchbill/shared/cli";
import { codeOf, messageOf, UsageError } from "@watchbill/shared/errors";
import { exitCodeFor } from "../errors.ts";
import { type Item, itemById, itemIn } from "../item.ts";
import { reclaim } from "../lease/reclaim.ts";
import { trackerJson } from "../lease/record.ts";
import { requireBinding } from "../store.ts";

export async function run(
  { all = false, repo }: { all?: boolean; repo?: string },
  id?: string,
): Promise<Outcome> {
  if (all ? id !== undefined : id === undefined || repo !== undefined) {
    throw new UsageError("give either one id, or --all with an optional --repo");
  }
  const item = id === undefined ? undefined : itemById(id);
  requireBinding();
  if (item === undefined) return sweep(await openRepository(new GitHub(), repo));
  return { output: jsonLine(trackerJson(item, await reclaim(item))) };
}

async function sweep(repo: Repository): Promise<Outcome> {
  // Listed whole first: each item that is freed would shift the pages that follow.
  const items: Item[] = [];
  for await (const issue of repo.issues({ assignee: "*" })) {
    if (!issue.pull_request && issue.comments > 0) items.push(itemIn(repo, issue.number));
  }
  const results: object[] = [];
  let exitCode = 0;
  for (const item of items) {
    progress(`Checking leases: ${results.length} of ${items.length}`);
    try {
      results.push(trackerJson(item, await reclaim(item)));
    } catch (error) {
      progress("");
      warn(`${item.id}: ${messageOf(error)}`);
      results.push(trackerJson(item, { error: messageOf(error), code: codeOf(error) }));
      exitCode = exitCodeFor(error);
      // More requests during a rate limit only lengthen it.
      if (codeOf(error) === "github_rate_limited") break;
    }
  }
  progress("");
  return { output: jsonLine({ schema_version: "1.0", repo: repo.name, results }), exitCode };
}
