// One ruling by its record's id, as `escalation-queue resolve` and the MCP tool take it.
import { WatchbillError } from "@watchbill/shared/errors";
import { isPending } from "@watchbill/shared/schemas/escalation";
import { formatTimestamp } from "@watchbill/shared/time";
import { type Context, type Queue, skippingUnreadable } from "@watchbill/storage";
import { answerTo } from "../answer.ts";
import { readPreparations } from "../prepared.ts";
import type { Authority } from "../rules/authority.ts";
import { relatedPending } from "../rules/related.ts";
import { carriesRuling, type Ruling } from "../rules/ruling.ts";
import {
  applyRulings,
  isForwarded,
  type Request,
  type Resolved,
  type ResolveOptions,
} from "./apply-ruling.ts";

/** One ruling, whose refusal throws. The result also names the related records that are still pending. */
export async function resolveEscalation(
  context: Context,
  queue: Queue,
  request: Request,
  options: ResolveOptions = {},
): Promise<Resolved> {
  const review = request.review ?? keepWording(context, queue, request, options);
  const [result] = await applyRulings(context, queue, [{ ...request, review }], options);
  if (result?.status !== "fulfilled") throw result?.reason;
  if (isForwarded(queue, options)) return result.value;
  const pending = skippingUnreadable(await queue.headlines(), context.warn);
  return { ...result.value, related_pending: relatedPending(result.value, pending) };
}

/** An asker is told the wording that was answered, and a preparation may be gone by the time it collects. */
function keepWording(
  context: Context,
  queue: Queue,
  ruling: Request,
  { identity }: Authority,
): Request["review"] {
  return async (record, members) => {
    if ((await queue.getAsks([record, ...members].map(({ id }) => id))).size === 0) return {};
    const [preparation] = await readPreparations(context, queue, [record]);
    const resolved_at = formatTimestamp(context.now());
    const closed = {
      ...record,
      resolution: ruling.resolution,
      resolved_by: identity ?? ruling.resolved_by ?? null,
      resolved_at,
    };
    return { answer: { ...answerTo(closed, undefined, preparation), surface: "resolve" } };
  };
}

export function stateOf(result: Resolved): string {
  return isPending(result) ? "parked" : result.status;
}

/** Throws if another ruling came first. A repeat of the one that stands passes. */
export function checkApplied(result: Resolved, ruling: Ruling): void {
  if (result.applied || carriesRuling(result, ruling)) return;
  const by = result.resolved_by ? ` by ${result.resolved_by}` : "";
  const fate = result.late_resolution_captured ? "was kept as a late resolution" : "was not applied";
  throw new WatchbillError(
    isPending(result) ? "already_parked" : "already_closed",
    `${result.id} was already ${stateOf(result)}${by}, so this ruling ${fate}`,
    { hint: "`escalation-queue show` prints the ruling that stands.", fields: result },
  );
}
