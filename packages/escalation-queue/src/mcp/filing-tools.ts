import { fileEscalation } from "@watchbill/escalations/operations/file";
import { promoteToL2 } from "@watchbill/escalations/operations/promote";
import { checkMayPromote } from "@watchbill/escalations/rules/authority";
import * as z from "zod/mini";
import { checkProject, optional, projectRoot, required, type Tool, tool } from "./tool.ts";

const observation = z.looseObject({
  observation: z.optional(z.string()),
  measured_at: z.nullish(z.string()),
  ref: z.nullish(z.string()),
});

const common = {
  task_id: required(z.string(), "The task that it is about"),
  agent_role: required(z.string(), "Your role, such as implementer"),
  summary: required(z.string(), "The matter in one line"),
};

const filing = {
  ...common,
  category: required(z.string(), "A slug such as task_failure, design_concern or infra_issue"),
  severity: optional(z.string(), "info, blocking, critical or urgent"),
  detail: optional(z.string(), "The whole story"),
  suggested_action: optional(z.string(), "What you would do"),
  worktree: optional(z.string(), "Where the work is"),
  workflow_state: optional(z.string(), "How far the work had come"),
  evidence: optional(z.array(observation), "What you measured, when, and at which commit or file"),
  terminal_state_is_the_bug: optional(z.boolean(), "Keep it open even if the task is done or cancelled"),
  project_root: projectRoot,
};

export const filingTools: Tool[] = [
  tool("escalate_info", {
    description:
      "Report something that others should know, then carry on working. Severity defaults to info.",
    effect: "adds",
    parameters: {
      ...filing,
      note_to_file: optional(z.boolean(), "File it already resolved, for the record only"),
    },
    run: ({ project_root, severity = "info", ...given }, { context, queue }) => {
      checkProject(queue, project_root);
      return fileEscalation(context, queue, { ...given, severity });
    },
  }),

  tool("escalate_blocker", {
    description:
      "Report something that stops your task. Severity defaults to blocking. Then follow `action` in the result: " +
      "terminate_cleanly means save your work and stop; keep_driving means that the report may be lost.",
    effect: "adds",
    parameters: {
      ...filing,
      level: optional(z.number(), "0 (default) for the task's steward, or 1 for a watcher"),
    },
    run: async ({ project_root, severity = "blocking", ...given }, { context, queue }) => {
      checkProject(queue, project_root);
      const filed = await fileEscalation(context, queue, { ...given, severity });
      return {
        ...filed,
        action: filed.status === "accepted_unpersisted" ? "keep_driving" : "terminate_cleanly",
      };
    },
  }),

  tool("promote_to_l2", {
    description:
      "Put escalations with one root cause before a person, as one level-2 question. If a pending one has that " +
      "cause, ignoring case and punctuation, they join it instead. Resolving it later closes its members.",
    effect: "adds",
    parameters: {
      ...common,
      member_ids: required(z.array(z.string()), "The escalations that it stands for"),
      root_cause: required(z.string(), "A short, stable name for the cause"),
      evidence: required(z.string(), "Why they belong together"),
      options: required(z.array(z.string()), "The possible answers"),
      category: optional(z.string(), "Default: design_concern"),
      severity: optional(z.string(), "Default: the highest among the members"),
    },
    run: (promotion, { context, queue, authority }) => {
      checkMayPromote(authority);
      return promoteToL2(context, queue, promotion);
    },
  }),
];
