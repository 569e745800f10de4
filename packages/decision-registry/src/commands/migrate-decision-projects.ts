import { lines, type Outcome } from "@watchbill/shared/cli";
import { oneLine } from "@watchbill/shared/text";
import { openRegistry } from "../registry.ts";
import { syncDecisions, updateDecision } from "../store.ts";
import { failSoft, orSkipped, scanAloud } from "./conventions.ts";

interface Respelling {
  id: string;
  old_project: string;
  new_project: string;
}

export function run({ dryRun }: { dryRun?: boolean }): Promise<Outcome> {
  return failSoft("migrate-decision-projects", async () => {
    const { root, spell } = openRegistry();
    if (!dryRun) syncDecisions(root);
    const done: Respelling[] = [];
    for (const { path, decision } of scanAloud(root)) {
      const project = spell.project(decision.project);
      if (project === decision.project) continue;
      const save = (): Promise<unknown> =>
        updateDecision(path, (current) => (current.project === decision.project ? { project } : undefined));
      if (dryRun || (await orSkipped(decision.id, save))) {
        done.push({ id: decision.id, old_project: decision.project, new_project: project });
      }
    }
    const text = done.map((change) => oneLine(`${change.id} ${change.old_project} -> ${change.new_project}`));
    return { output: lines(text, done) };
  });
}
