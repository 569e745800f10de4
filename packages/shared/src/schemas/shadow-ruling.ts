import * as z from "zod/mini";

/** What starts the line of a triage note that holds a shadow ruling. JSON follows it. */
export const SHADOW_MARKER = "x_shadow_ruling:";

/** The actions that a close records, so that a proposal can be compared with what was done. */
export const COMPARABLE_ACTIONS = ["close_only", "resume"] as const;

/** What a watcher would have ruled, had it been allowed to. */
export const shadowRulingSchema = z.strictObject({
  class: z.enum([
    "risk_identified_branch_behind_main",
    "risk_identified_recovery_veto_streak",
    "design_concern_semantic_collision",
    "infra_issue_transient_self_cleared",
  ]),
  proposed_action: z.enum([...COMPARABLE_ACTIONS, "add_dependency", "update_task_amendment", "file_task"]),
  evidence: z.string().check(z.minLength(1)),
  confidence: z.number().check(z.minimum(0), z.maximum(1)),
});

export type ShadowRuling = z.output<typeof shadowRulingSchema>;
