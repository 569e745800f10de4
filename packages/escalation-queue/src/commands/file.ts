import { type Filed, fileEscalation } from "@watchbill/escalations/operations/file";
import { type Outcome, textOrStdin } from "@watchbill/shared/cli";
import { WatchbillError } from "@watchbill/shared/errors";
import { isJsonObject, type JsonObject, parseJson } from "@watchbill/shared/json";
import type { QueueOptions } from "@watchbill/storage";
import { confirmation } from "../describe.ts";
import { openQueue } from "../open-queue.ts";

interface Options extends QueueOptions {
  taskId: string;
  agentRole: string;
  category: string;
  summary: string;
  severity?: string;
  level?: number;
  detail?: string;
  suggestedAction?: string;
  worktree?: string;
  workflowState?: string;
  evidence?: string[];
  dedupeFingerprint?: string;
  noteToFile?: boolean;
  terminalStateIsTheBug?: boolean;
}

export async function run(options: Options): Promise<Outcome> {
  const filed = await fileFromFlags(options);
  return { output: confirmation(filed, sentenceFor(filed)) };
}

export async function fileFromFlags(options: Options): Promise<Filed> {
  const { context, queue } = await openQueue(options);
  const filed = await fileEscalation(context, queue, {
    task_id: options.taskId,
    agent_role: options.agentRole,
    category: options.category,
    summary: options.summary,
    severity: options.severity ?? (options.noteToFile ? "info" : "blocking"),
    level: options.level,
    detail: await textOrStdin(options.detail),
    suggested_action: options.suggestedAction,
    worktree: options.worktree,
    workflow_state: options.workflowState,
    evidence: options.evidence?.map(toEvidence),
    dedupe_fingerprint: options.dedupeFingerprint,
    note_to_file: options.noteToFile,
    terminal_state_is_the_bug: options.terminalStateIsTheBug,
  });
  if (filed.persist_check === undefined) return filed;
  throw new WatchbillError(
    filed.status,
    `${filed.id} was written to ${queue.id} but is now ${filed.persist_check}`,
    {
      hint: "Nobody may see it. File it again.",
      fields: { ...filed },
    },
  );
}

function toEvidence(text: string): JsonObject {
  const item = /^\s*\{\s*"/.test(text) ? parseJson(text, "--evidence") : undefined;
  return isJsonObject(item) ? item : { observation: text };
}

function sentenceFor({ id, status, level, resolution }: Filed): string {
  if (status === "queued") return `Filed ${id} at level ${level}.`;
  if (status === "dedup_skipped") return `Folded into ${id}, which reports the same trouble.`;
  return `Filed ${id}, already ${status}. ${resolution ?? ""}`;
}
