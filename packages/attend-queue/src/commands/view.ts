import { loadBinding } from "@watchbill/github/binding-file";
import { GitHub } from "@watchbill/github/client";
import { openRepository } from "@watchbill/github/repository";
import { type Outcome, progress, report } from "@watchbill/shared/cli";
import { loadPolicy } from "../policy.ts";
import { renderSurvey } from "../view/render.ts";
import { ROW_KINDS } from "../view/rows.ts";
import { survey } from "../view/survey.ts";

interface Options {
  repo?: string;
  trust?: string[];
  limit?: number;
  pullRequests?: boolean;
}

export async function run(options: Options): Promise<Outcome> {
  const binding = loadBinding();
  const repo = await openRepository(new GitHub(), options.repo);
  const policy = await loadPolicy(repo, binding, options.trust);
  const whole = await survey(repo, policy, options.pullRequests).finally(() => progress(""));
  const counts = Object.fromEntries(
    ROW_KINDS.map((kind) => [kind, whole.rows.filter((row) => row.kind === kind).length]),
  );
  const shown = { ...whole, rows: whole.rows.slice(0, options.limit) };
  return {
    output: report({ repo: repo.name, counts, ...shown }, (terminal) =>
      renderSurvey(shown, whole.rows.length, terminal),
    ),
  };
}
