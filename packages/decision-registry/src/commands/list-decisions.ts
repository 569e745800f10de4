import { type Outcome, report, type Terminal } from "@watchbill/shared/cli";
import { ellipsize } from "@watchbill/shared/text";
import { formatAge } from "@watchbill/shared/time";
import { ageOf, type Ranked, rank } from "../rank.ts";
import { open, readable } from "./conventions.ts";
import { loadWeights } from "./priorities.ts";

interface Options {
  project?: string;
  escalationsDir?: string;
  all?: boolean;
  root?: string;
}

const LONGEST_QUESTION_SHOWN = 300;

export async function run({ project, escalationsDir, all, root }: Options): Promise<Outcome> {
  const { registry } = await open(root);
  const { spell } = registry;
  const decisions = readable(await (all ? registry.decisions.all() : registry.decisions.open()))
    .map(({ decision }) => decision)
    .filter(
      (decision) =>
        (project === undefined || spell.project(decision.project) === spell.project(project)) &&
        (escalationsDir === undefined ||
          spell.queue(decision.escalations_dir) === spell.queue(escalationsDir)),
    );
  const now = registry.now();
  const ranked = rank(decisions, await loadWeights(root), now, spell.project);
  const nothing = all ? "No decisions." : "No open decisions.";
  return {
    output: report(ranked, (terminal) => (ranked.length > 0 ? draw(ranked, now, terminal) : nothing)),
  };
}

function draw(ranked: readonly Ranked[], now: number, { table, severity }: Terminal): string {
  return table(
    ["DECISION", "STATE", "SEVERITY", "AGE", "QUESTION"],
    ranked.map((decision) => [
      decision.id,
      decision.state,
      severity(decision.severity),
      formatAge(ageOf(decision, now)),
      ellipsize(decision.text, LONGEST_QUESTION_SHOWN),
    ]),
  );
}
