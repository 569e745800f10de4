import { lines, type Outcome, textOrStdin, warn } from "@watchbill/shared/cli";
import type { Decision } from "@watchbill/shared/schemas/decision";
import { callerRecordSlug } from "@watchbill/shared/session/links";
import { declinedAlias } from "../advisories.ts";
import { type Filing, writeDecision } from "../filing.ts";
import { isRealQueue } from "../registry.ts";
import { failSoft, open } from "./conventions.ts";

export function run(flags: Filing): Promise<Outcome> {
  return failSoft("write-decision", async () => {
    const { context, registry } = await open();
    const { queues } = context.storage;
    const { spell } = registry;
    const project = spell.project(flags.project);
    const queue = spell.queue(flags.escalationsDir);
    // Two projects may have the same name, and neither may take over the other's decision.
    const isNamesakes = async (stored: Decision): Promise<boolean> => {
      const stamp = spell.queue(stored.escalations_dir);
      if (stamp === queue || !isRealQueue(stamp)) return false;
      const [one, other] = await Promise.all([queues.at(stamp), queues.at(queue)]);
      return one.project === other.project && one.projectRoot !== other.projectRoot;
    };

    const filing = { ...flags, text: await textOrStdin(flags.text), recordSlug: await callerRecordSlug() };
    const { decision, warnings } = await writeDecision(registry, filing, isNamesakes);

    const remarks = [
      project !== flags.project && `--project ${JSON.stringify(flags.project)} is filed as ${project}`,
      declinedAlias(project, registry),
      !filing.recordSlug && "filed without a record_slug, as CLAUDE_PID leads to no session record",
      ...warnings,
    ];
    for (const remark of remarks) if (remark) warn(remark);
    return { output: lines([decision.id], decision) };
  });
}
