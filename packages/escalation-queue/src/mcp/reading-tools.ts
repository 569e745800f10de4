import {
  compactRow,
  type Filter,
  getEscalation,
  listEscalations,
} from "@watchbill/escalations/operations/list";
import type { Queue } from "@watchbill/escalations/store/locate";
import * as z from "zod/mini";
import { checkProject, escalationId, optional, projectRoot, required, type Tool, tool } from "./tool.ts";

const listing = {
  level: optional(z.int(), "Only this level"),
  compact: optional(z.boolean(), "Leave out the detail and other long fields"),
  project_root: projectRoot,
};

function list(queue: Queue, query: Filter & { project_root?: string }): object[] {
  checkProject(queue, query.project_root);
  const records = listEscalations(queue, query);
  return query.compact ? records.map(compactRow) : records;
}

export const readingTools: Tool[] = [
  tool("get_pending_escalations", {
    description: "List the pending escalations, oldest first.",
    readOnly: true,
    parameters: { task_id: optional(z.string(), "Only this task's"), ...listing },
    run: (query, { queue }) => list(queue, { ...query, status: "pending" }),
  }),

  tool("get_task_escalations", {
    description: "List a task's escalations, archived ones included, oldest first.",
    readOnly: true,
    parameters: {
      task_id: required(z.string(), "The task"),
      status: optional(z.string(), "Only pending, resolved or dismissed ones"),
      agent_role: optional(z.string(), "Only this role's"),
      ...listing,
    },
    run: ({ status = "all", ...query }, { queue }) => list(queue, { ...query, status }),
  }),

  tool("get_escalation", {
    description: "Read one escalation in full, archived or not.",
    readOnly: true,
    parameters: { escalation_id: escalationId, project_root: projectRoot },
    run: ({ escalation_id, project_root }, { queue }) => {
      checkProject(queue, project_root);
      return getEscalation(queue, escalation_id);
    },
  }),
];
