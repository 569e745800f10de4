import { loadBinding } from "@watchbill/github/binding-file";
import { type Outcome, report } from "@watchbill/shared/cli";
import { UsageError } from "@watchbill/shared/errors";
import { type BodyOptions, readBody } from "../body.ts";
import { escalate, type Question } from "../escalation.ts";
import { findItem } from "../item.ts";
import { asProse } from "../markers.ts";
import { pinnedTelemetry } from "../store.ts";
import { LANE_NAME } from "../vocabulary.ts";

export async function run(
  options: BodyOptions & Omit<Question, "text"> & { repo?: string },
  reference: string,
): Promise<Outcome> {
  const { roles } = loadBinding();
  const text = asProse(await readBody(options));
  if (text === "")
    throw new UsageError("the question is empty", "Pass --body TEXT, or --body-file FILE (- is stdin).");
  if (!LANE_NAME.test(options.lane)) {
    throw new UsageError(
      `--lane takes lower-case letters, digits and hyphens, but got ${JSON.stringify(options.lane)}`,
    );
  }
  const item = await findItem(reference, options.repo);
  const pinned = pinnedTelemetry().map(({ issue }) => issue);
  const { comment, posted, labels } = await escalate(item, { ...options, text }, roles, pinned);
  const result = { id: item.id, kind: options.kind, posted, comment_url: comment.html_url, labels };
  return { output: report(result, () => `${item.id} is waiting for a person: ${comment.html_url}`) };
}
