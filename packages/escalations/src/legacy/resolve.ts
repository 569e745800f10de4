import type { Escalation } from "@watchbill/shared/schemas/escalation";
import type { Authority } from "../rules/authority.ts";
import { checkRuling } from "../rules/objections.ts";
import { type Related, relatedPending } from "../rules/related.ts";
import type { Ruling } from "../rules/ruling.ts";
import type { Queue } from "../store/locate.ts";
import { scanHeadlines, skippingUnreadable } from "../store/read.ts";
import { applyRuling } from "./apply-ruling.ts";

/** Where a close goes. By default: to the orchestrator's server if one owns the queue, else to the files. */
export interface Route {
  /** The URL of the MCP server that closes this queue's records. */
  server?: string;
  /** A file that holds that server's bearer token. */
  serverTokenFile?: string;
  /** Write the files even though an orchestrator owns them. Its task will not resume. */
  direct?: boolean;
}

export interface ResolveOptions extends Route, Authority {
  /** False leaves out `related_pending`, which takes a scan of the queue. */
  census?: boolean;
}

export type Resolved = Escalation & {
  /** False if the record was closed or parked already. The other fields then show the earlier ruling. */
  applied: boolean;
  late_resolution_captured?: boolean;
  granted_files_delivery?: unknown;
  related_pending?: Related[];
};

export function isForwarded(queue: Queue, { server, direct }: Route): boolean {
  return !direct && (server !== undefined || queue.orchestrated);
}

/**
 * Closes a record and its members, or parks it, by the route that resumes its task. A refusal throws a
 * `WatchbillError`, such as `not_found` or `declared_pin_refused`, and writes nothing.
 */
export async function resolveEscalation(
  queue: Queue,
  given: Ruling,
  options: ResolveOptions = {},
): Promise<Resolved> {
  const ruling = { ...given, resolved_by: options.identity ?? given.resolved_by };
  checkRuling(ruling, options);
  if (isForwarded(queue, options)) {
    return (await import("./forward.ts")).forwardRuling(queue, ruling, options);
  }
  const { record, applied, late } = await applyRuling(queue, ruling, options);
  return {
    ...record,
    applied,
    ...(ruling.action !== "park" && { late_resolution_captured: late }),
    granted_files_delivery: applied && record.granted_files.length > 0 ? "recorded" : null,
    ...(options.census !== false && {
      related_pending: relatedPending(record, skippingUnreadable(scanHeadlines(queue))),
    }),
  };
}
