import { readAnswers } from "@watchbill/escalations/asking/read-answers";
import { replyOf } from "@watchbill/escalations/asking/reply";
import {
  compactRow,
  type Filter,
  getEscalation,
  listEscalations,
} from "@watchbill/escalations/operations/list";
import { UsageError } from "@watchbill/shared/errors";
import type { JsonObject } from "@watchbill/shared/json";
import { isClosed } from "@watchbill/shared/schemas/escalation";
import * as z from "zod/mini";
import { pageOfField, pageOfRows } from "./result-limit.ts";
import {
  type Call,
  checkProject,
  escalationId,
  optional,
  projectRoot,
  required,
  type Tool,
  tool,
} from "./tool.ts";

const listing = {
  level: optional(z.int(), "Only this level"),
  compact: optional(z.boolean(), "Leave out the detail and other long fields"),
  offset: optional(z.int().check(z.gte(0)), "Skip this many, to go on from a result that was cut"),
  project_root: projectRoot,
};

async function list(
  { context, queue }: Call,
  query: Filter & { project_root?: string; offset?: number },
): Promise<object> {
  checkProject(queue, query.project_root);
  const records = await listEscalations(context, queue, query);
  return pageOfRows(query.compact ? records.map(compactRow) : records, query.offset);
}

export const readingTools: Tool[] = [
  tool("get_pending_escalations", {
    description: "List the pending escalations, oldest first.",
    effect: "reads",
    parameters: { task_id: optional(z.string(), "Only this task's"), ...listing },
    run: (query, call) => list(call, { ...query, status: "pending" }),
  }),

  tool("get_task_escalations", {
    description: "List a task's escalations, archived ones included, oldest first.",
    effect: "reads",
    parameters: {
      task_id: required(z.string(), "The task"),
      status: optional(z.string(), "Only pending, resolved or dismissed ones"),
      agent_role: optional(z.string(), "Only this role's"),
      ...listing,
    },
    run: ({ status = "all", ...query }, call) => list(call, { ...query, status }),
  }),

  tool("get_escalation", {
    description: "Read one escalation in full, archived or not.",
    effect: "reads",
    parameters: {
      escalation_id: escalationId,
      field: optional(z.string(), "Only this field, as text: for one that was too long for a result"),
      offset: optional(z.int().check(z.gte(0)), "With field: skip this many characters"),
      project_root: projectRoot,
    },
    run: async ({ escalation_id: id, field, offset, project_root }, { context, queue }) => {
      checkProject(queue, project_root);
      const record = await getEscalation(queue, id);
      if (field === undefined) return record;
      // A reply to an ask may have been cut too, and has fields of its own.
      const question = { queue, record, ask: undefined, isOwn: false };
      const [answered = question] = isClosed(record) ? await readAnswers(context, [question]) : [];
      const fields: JsonObject = { ...replyOf(answered), ...record };
      if (!Object.hasOwn(fields, field))
        throw new UsageError(`field is one of ${Object.keys(fields).join(", ")}`);
      return { id, field, ...pageOfField(fields[field], offset) };
    },
  }),
];
