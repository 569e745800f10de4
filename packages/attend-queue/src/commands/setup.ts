import { DEFAULT_BINDING, floorOf, type Roles } from "@watchbill/github/binding";
import { bindingPath } from "@watchbill/github/binding-file";
import { GitHub } from "@watchbill/github/client";
import { openRepository, type Repository } from "@watchbill/github/repository";
import { hasName, labelShape } from "@watchbill/github/shapes";
import { type Outcome, report } from "@watchbill/shared/cli";
import { oneLine } from "@watchbill/shared/text";
import { validate } from "@watchbill/shared/validate";
import * as z from "zod/mini";
import { classLabel, NEEDS_INFO, NEEDS_TRIAGE } from "../labels.ts";
import { updateBinding } from "../store.ts";
import { WORK_CLASSES } from "../vocabulary.ts";

interface Options {
  repo?: string;
  ttlHours?: number;
  humanLabel?: string;
  autonomousLabel?: string;
  createLabels?: boolean;
}

const storedShape = z.looseObject({
  config: z.optional(z.looseObject({ role_labels: z.optional(z.looseObject({})) })),
});

export async function run(options: Options): Promise<Outcome> {
  const path = bindingPath();
  const { roles, term } = updateBinding((stored) =>
    withChoices(validate(storedShape, stored ?? {}, path), options),
  );
  const created = options.createLabels
    ? await createLabels(await openRepository(new GitHub(), options.repo), roles)
    : [];
  const result = { binding: path, roles, lease_ttl_hours: term.hours, created_labels: created };
  const summary = [`Wrote ${path}`, ...created.map((label) => `Created the label ${label}`)];
  return { output: report(result, () => summary.map(oneLine).join("\n")) };
}

/** A flag wins over what is stored, and what is stored over the default. */
function withChoices(stored: z.output<typeof storedShape>, options: Options): object {
  const { roles, term } = DEFAULT_BINDING;
  const { config: { role_labels: labels = {}, ...config } = {}, ...rest } = stored;
  return {
    schema_version: "1.0",
    provider: "github",
    ...rest,
    config: {
      ...config,
      lease_ttl_hours: options.ttlHours ?? config.lease_ttl_hours ?? term.hours,
      role_labels: {
        ...labels,
        "human-gated": options.humanLabel || labels["human-gated"] || roles.human,
        "autonomous-eligible": options.autonomousLabel || labels["autonomous-eligible"] || roles.autonomous,
      },
    },
  };
}

async function createLabels(repo: Repository, roles: Roles): Promise<string[]> {
  const classes = WORK_CLASSES.map(classLabel).map((name, index) => ({
    name,
    color: "c5def5",
    description: `C${index + 1}: ${floorOf([name]) ? "always stays with a person" : "an agent may do it unattended"}`,
  }));
  const wanted = [
    { name: roles.human, color: "d93f0b", description: "Waits for a person" },
    { name: roles.autonomous, color: "0e8a16", description: "An agent may take it" },
    { name: NEEDS_TRIAGE, color: "fbca04", description: "Not yet routed" },
    { name: NEEDS_INFO, color: "fef2c0", description: "Waits for its reporter" },
    ...classes,
  ];
  const existing = await repo.labels();
  const created: string[] = [];
  for (const label of wanted.filter(({ name }) => !hasName(existing, name))) {
    created.push(await repo.github.send(labelShape, "POST", `${repo.path}/labels`, label));
  }
  return created;
}
