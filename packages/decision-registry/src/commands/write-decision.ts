import { lines, type Outcome, textOrStdin, warn } from "@watchbill/shared/cli";
import type { Decision } from "@watchbill/shared/schemas/decision";
import { callerRecordSlug } from "@watchbill/shared/session/links";
import { declinedAlias } from "../advisories.ts";
import { isRealQueue, openRegistry } from "../registry.ts";
import { type Filing, writeDecision } from "../write.ts";
import { failSoft } from "./conventions.ts";

export function run(flags: Filing): Promise<Outcome> {
  return failSoft("write-decision", async () => {
    const registry = openRegistry();
    const { spell } = registry;
    const project = spell.project(flags.project);
    const queue = spell.queue(flags.escalationsDir);
    const isNamesakes = async (stored: Decision): Promise<boolean> => {
      const stamp = spell.queue(stored.escalations_dir);
      if (stamp === queue || !isRealQueue(stamp)) return false;
      return (await import("../namesakes.ts")).areNamesakes(stamp, queue);
    };

    const filing = { ...flags, text: await textOrStdin(flags.text), recordSlug: await callerRecordSlug() };
    const { decision, warnings } = await writeDecision(filing, Date.now(), registry, isNamesakes);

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
