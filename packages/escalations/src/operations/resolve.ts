import { WatchbillError } from "@watchbill/shared/errors";
import { type Escalation, isPending } from "@watchbill/shared/schemas/escalation";
import { formatTimestamp } from "@watchbill/shared/time";
import { type Context, type Queue, type QueueInfo, skippingUnreadable } from "@watchbill/storage";
import { answerTo } from "../answer.ts";
import { readPreparation } from "../prepared.ts";
import type { Authority } from "../rules/authority.ts";
import { type Related, relatedPending } from "../rules/related.ts";
import { carriesRuling, type Ruling } from "../rules/ruling.ts";
import { type Applied, applyRulings, type Request } from "./apply-ruling.ts";

export type { Request };

/** Where a close goes. By default: to the orchestrator's server if one owns the queue, else to the files. */
export interface Route {
  /** The URL of the MCP server that closes this queue's records. */
  server?: string;
  /** A file that holds that server's bearer token. */
  serverTokenFile?: string;
  /** Write the files even though an orchestrator owns them. Its task will not resume. */
  direct?: boolean;
}

export interface ResolveOptions extends Route, Authority {}

export type Resolved = Escalation & {
  /** False if the record was closed or parked already. The other fields then show the earlier ruling. */
  applied: boolean;
  late_resolution_captured?: boolean;
  granted_files_delivery?: unknown;
  related_pending?: Related[];
};

export function isForwarded(queue: QueueInfo, { server, direct }: Route): boolean {
  return !direct && (server !== undefined || queue.orchestrated);
}

/**
 * Closes records and their members, or parks them, by the route that resumes their tasks. Each ruling has a
 * result of its own: a refusal, such as `not_found` or `declared_pin_refused`, writes nothing. A fault of the
 * storage throws, and a retry finishes the job.
 */
export async function resolveEscalations(
  context: Context,
  queue: Queue,
  given: readonly Request[],
  options: ResolveOptions = {},
): Promise<PromiseSettledResult<Resolved>[]> {
  const requests = given.map((request) => ({
    ...request,
    resolved_by: options.identity ?? request.resolved_by,
  }));
  if (isForwarded(queue, options)) {
    const { forwardRuling } = await import("../orchestrator/forward.ts");
    const results: PromiseSettledResult<Resolved>[] = [];
    for (const request of requests)
      results.push(...(await Promise.allSettled([forwardRuling(queue, request, options)])));
    return results;
  }
  return (await applyRulings(context, queue, requests, options)).map((result, index) =>
    result.status === "fulfilled"
      ? { ...result, value: resolved(result.value, requests[index]?.action) }
      : result,
  );
}

/** One ruling, whose refusal throws. The result also names the related records that are still pending. */
export async function resolveEscalation(
  context: Context,
  queue: Queue,
  request: Request,
  options: ResolveOptions = {},
): Promise<Resolved> {
  const review = request.review ?? keepWording(context, queue, request, options);
  const [result] = await resolveEscalations(context, queue, [{ ...request, review }], options);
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
    const preparation = await readPreparation(context, queue, record);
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

function resolved({ record, applied, late }: Applied, action: Request["action"]): Resolved {
  return {
    ...record,
    applied,
    ...(action !== "park" && { late_resolution_captured: late }),
    granted_files_delivery: applied && record.granted_files.length > 0 ? "recorded" : null,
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
