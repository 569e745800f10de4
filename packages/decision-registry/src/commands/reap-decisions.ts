import { lines, type Outcome, warn } from "@watchbill/shared/cli";
import { oneLine } from "@watchbill/shared/text";
import { declinedAlias, noMatches } from "../advisories.ts";
import { reapDecisions } from "../reaping.ts";
import { isRealQueue } from "../registry.ts";
import { failSoft, open, readable, syncEarlierRuns } from "./conventions.ts";

interface Flags {
  project: string;
  escalationsDir: string;
  expectMatches?: boolean;
}

export function run(flags: Flags): Promise<Outcome> {
  return failSoft("reap-decisions", async () => {
    const { context, registry } = await open();
    const { spell, decisions } = registry;
    const scope = { project: spell.project(flags.project), queue: spell.queue(flags.escalationsDir) };
    const stored = readable(await (flags.expectMatches ? decisions.all() : decisions.open()));
    await syncEarlierRuns(registry);
    const advisory =
      declinedAlias(scope.project, registry) ??
      (flags.expectMatches && noMatches(scope.project, stored, registry));
    if (advisory) warn(advisory);
    if (!isRealQueue(scope.queue)) warn("--escalations-dir names no queue, so nothing was reaped");
    const reaped = isRealQueue(scope.queue)
      ? await reapDecisions(
          registry,
          await context.storage.queues.at(scope.queue),
          scope.project,
          stored,
          warn,
        )
      : [];
    return {
      output: lines(
        reaped.map(({ id, state }) => oneLine(`${id} ${state}`)),
        reaped,
      ),
    };
  });
}
