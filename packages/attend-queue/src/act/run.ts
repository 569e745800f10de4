import { hostname } from "node:os";
import { floorOf } from "@watchbill/github/binding";
import { loadBinding } from "@watchbill/github/binding-file";
import { hasName } from "@watchbill/github/shapes";
import { type Outcome, report, warn } from "@watchbill/shared/cli";
import { oneLine, plainText } from "@watchbill/shared/text";
import { type BodyOptions, readBody } from "../body.ts";
import { findItem } from "../item.ts";
import { asProse } from "../markers.ts";
import { loadPolicy } from "../policy.ts";
import { lockFolder, withItemLock } from "../store.ts";
import type { WorkClass } from "../vocabulary.ts";
import { type Carried, carryOut } from "./carry-out.ts";
import { checkDecision, type Decision } from "./decision.ts";

export interface RowOptions extends BodyOptions {
  repo?: string;
  trust?: string[];
  class?: WorkClass;
  operatorWords?: boolean;
  leaseCommentId?: number;
  dryRun?: boolean;
}

/** The body of every verb that decides a row. */
export async function runDecision(
  reference: string,
  options: RowOptions,
  choice: Pick<Decision, "verb" | "outcome" | "addLabels">,
): Promise<Outcome> {
  const { operatorWords, leaseCommentId, dryRun = false } = options;
  const binding = loadBinding();
  const decision = {
    ...choice,
    text: asProse(await readBody(options)),
    workClass: options.class,
    operatorWords,
  };
  checkDecision(decision, binding.roles);
  const item = await findItem(reference, options.repo);
  const policy = await loadPolicy(item.repo, binding, options.trust);
  const manner = { lockName: `${hostname()}:${lockFolder()}`, leaseCommentId, dryRun };
  const work = (): Promise<Carried> => carryOut(item, decision, policy, manner);
  const { plan, steps, labels, comment } = await (dryRun ? work() : withItemLock(item.id, work));

  const floor = floorOf(labels) ?? null;
  if (floor && choice.outcome === "ready") warn(`${item.id} stays with a person, because it has ${floor}`);
  const result = {
    id: item.id,
    verb: choice.verb,
    dry_run: dryRun,
    steps,
    flipped: hasName(labels, binding.roles.autonomous),
    floor,
    closed: choice.outcome === "close",
    labels,
    added: plan.edit?.add ?? [],
    removed: plan.edit?.remove ?? [],
    comment_url: comment?.html_url ?? null,
    comment: comment?.body ?? plan.draft ?? "",
  };
  return {
    output: report(result, ({ colour }) =>
      [
        colour.bold(
          `${item.id}: ${steps.length === 0 ? "already done" : `${dryRun ? "would " : ""}${steps.join(", ")}`}`,
        ),
        ...result.added.map((label) => colour.green(`+ ${oneLine(label)}`)),
        ...result.removed.map((label) => colour.red(`- ${oneLine(label)}`)),
        plainText(result.comment_url ?? `\n${result.comment}`),
      ].join("\n"),
    ),
  };
}
