import { amendEscalation, declarePin, stampTriage } from "@watchbill/escalations/operations/annotate";
import { isForwarded } from "@watchbill/escalations/operations/apply-ruling";
import { resolveEscalation } from "@watchbill/escalations/operations/resolve";
import { PlainRefusal } from "@watchbill/escalations/refusal";
import { WatchbillError } from "@watchbill/shared/errors";
import { ACTIONS, RESOLUTION_CLASSES } from "@watchbill/shared/schemas/escalation";
import * as z from "zod/mini";
import { escalationId, optional, required, type Tool, tool } from "./tool.ts";

export const rulingTools: Tool[] = [
  tool("resolve_issue", {
    description:
      "Rule on an escalation. resume and restart resolve it, abandon and close_only dismiss it, and each closes " +
      "its members too. park keeps it pending at level 2. Check `applied`: false means that an earlier ruling " +
      "stands. `related_pending` lists open records that your ruling may also answer; read each before closing it.",
    effect: "rules",
    parameters: {
      escalation_id: escalationId,
      resolution: required(z.string(), "The ruling and its reasons"),
      action: optional(z.string(), `One of ${ACTIONS.join(", ")}. Default: resume`),
      resolved_by: optional(z.string(), "Who ruled"),
      resolution_turns: optional(z.int(), "How many turns the ruling took"),
      resolution_class: optional(z.string(), `One of ${RESOLUTION_CLASSES.join(", ")}`),
      granted_files: optional(z.array(z.string()), "Files that the task may now change"),
      acknowledge_declared_pins: optional(z.array(z.string()), "Ids of pinned records to close regardless"),
      recut: optional(z.boolean(), "With restart: drop the task's branch and plan"),
      escalate_model: optional(z.boolean(), "Ask the orchestrator for a stronger model"),
      ruled_by_human: optional(z.boolean(), "True only if a person ruled on this very record"),
      terminate: optional(z.unknown(), "Always refused: use action"),
    },
    run: async ({ terminate, ...ruling }, call) => {
      if (terminate !== undefined) {
        throw new PlainRefusal(
          "usage",
          `terminate is not accepted: set action to one of ${ACTIONS.join(", ")}`,
        );
      }
      // An orchestrator may have taken the queue over since this server started.
      const { context } = call;
      const queue = await context.storage.queues.at(call.queue.id);
      if (call.forwarded && isForwarded(queue, call.route)) {
        throw new WatchbillError("forwarding_loop", "this server would only pass the ruling on again", {
          hint: "Send it to the orchestrator's own server, or start this one with --direct.",
        });
      }
      return resolveEscalation(context, queue, ruling, { ...call.route, ...call.authority });
    },
  }),

  tool("stamp_triage", {
    description: "Mark a pending escalation as looked at, without ruling on it. A value left out is kept.",
    effect: "rules",
    parameters: {
      escalation_id: escalationId,
      triaged_by: optional(z.string(), "Who looked"),
      triage_note: optional(z.string(), "What you found, and how to check it again"),
      append: optional(z.boolean(), "Add the note below the stored one, instead of replacing it"),
    },
    run: ({ escalation_id, triaged_by, ...note }, { context, queue, authority }) =>
      stampTriage(context, queue, escalation_id, { triaged_by: authority.identity ?? triaged_by, ...note }),
  }),

  tool("amend_escalation", {
    description: "Add a new framing to a pending escalation. The original stays, and long text is clipped.",
    effect: "rules",
    parameters: {
      escalation_id: escalationId,
      summary: optional(z.string(), "The question in one line"),
      detail: optional(z.string(), "What is now known"),
      options: optional(z.array(z.string()), "The possible answers"),
      root_cause: optional(z.string(), "The suspected cause"),
      agent_role: optional(z.string(), "Who is amending"),
    },
    run: ({ escalation_id, agent_role, ...framing }, { context, queue, authority }) =>
      amendEscalation(context, queue, escalation_id, {
        ...framing,
        agent_role: authority.identity ?? agent_role,
      }),
  }),

  tool("declare_pin", {
    description:
      "Declare that something relies on a pending escalation staying open. From then on a close must " +
      "acknowledge the pin. Nothing removes it.",
    effect: "rules",
    parameters: {
      escalation_id: escalationId,
      declared_by: required(z.array(z.string()), "What relies on it"),
      reason: optional(z.string(), "Why"),
    },
    run: ({ escalation_id, declared_by, reason }, { queue }) =>
      declarePin(queue, escalation_id, declared_by, reason),
  }),
];
