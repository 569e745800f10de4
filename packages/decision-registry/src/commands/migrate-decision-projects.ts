import { lines, type Outcome } from "@watchbill/shared/cli";
import { oneLine } from "@watchbill/shared/text";
import { updateDecision } from "../registry.ts";
import { failSoft, open, orSkipped, readable, syncEarlierRuns } from "./conventions.ts";

interface Respelling {
  id: string;
  old_project: string;
  new_project: string;
}

export function run({ dryRun }: { dryRun?: boolean }): Promise<Outcome> {
  return failSoft("migrate-decision-projects", async () => {
    const { registry } = await open();
    if (!dryRun) await syncEarlierRuns(registry);
    const done: Respelling[] = [];
    for (const { key, decision } of readable(await registry.decisions.all())) {
      const project = registry.spell.project(decision.project);
      if (project === decision.project) continue;
      const save = (): Promise<unknown> =>
        updateDecision(registry, key, (current) =>
          current.project === decision.project ? { project } : undefined,
        );
      if (dryRun || (await orSkipped(decision.id, save))) {
        done.push({ id: decision.id, old_project: decision.project, new_project: project });
      }
    }
    const text = done.map((change) => oneLine(`${change.id} ${change.old_project} -> ${change.new_project}`));
    return { output: lines(text, done) };
  });
}
