import { isAbsolute } from "node:path";
import {
  askHuman,
  collectAnswer,
  holderOf,
  pushQuestion,
  waitForAnswer,
} from "@watchbill/escalations/asking";
import type { QueueFolder } from "@watchbill/escalations/store/layout";
import { otherQueues } from "@watchbill/escalations/store/other-queues";
import { readReceipt } from "@watchbill/escalations/store/receipts";
import { UsageError } from "@watchbill/shared/errors";
import { findWorktree } from "@watchbill/shared/project/root";
import { type Escalation, isClosed } from "@watchbill/shared/schemas/escalation";
import { SECOND } from "@watchbill/shared/time";
import * as z from "zod/mini";
import { type Call, escalationId, optional, required, type Tool, tool } from "./tool.ts";

/** Clients commonly give up on a call after a minute. */
const DEFAULT_WAIT = 45;
const LONGEST_WAIT = 600;

const worktree = optional(
  z.string(),
  "The absolute path of the folder that you work in. Needed over HTTP, or if it is not where the server started",
);

/** Where each open question was asked from, for a client that names its worktree only when it asks. */
const askedFrom = new Map<string, string>();

// An answer belongs to one worktree, and an HTTP server's own folder says nothing about its callers'.
const needsWorktree = (): UsageError =>
  new UsageError("give worktree, the absolute path of the folder that you work in");

function worktreeAround(folder: string | undefined): string | undefined {
  if (folder !== undefined && !isAbsolute(folder)) throw needsWorktree();
  return folder && findWorktree(folder);
}

function handOver(
  holder: QueueFolder,
  record: Escalation,
  asker: string | undefined,
  call: Call,
): Escalation {
  if (!isClosed(record) || asker === undefined) return record;
  void call.replied().then((delivered) => {
    if (!delivered) return;
    collectAnswer(holder, record, asker);
    askedFrom.delete(record.id);
  });
  return record;
}

export const askingTools: Tool[] = [
  tool("ask_human", {
    description:
      "Ask a person a question, and get its record at once. While `status` is pending, call wait_for_answer " +
      "with its `id`. Asking again is safe: it joins the pending question, or returns an answer that you missed.",
    effect: "adds",
    parameters: {
      question: required(z.string(), "One question that makes sense without your context"),
      options: optional(z.array(z.string()), "The possible answers"),
      detail: optional(z.string(), "What the person needs to know to answer"),
      task_id: optional(z.string(), "The task that it is about"),
      severity: optional(z.string(), "info, blocking (default), critical or urgent"),
      key: optional(z.string(), "Names the ask in place of its text, and keeps its answer for later calls"),
      worktree,
    },
    run: async ({ task_id, ...question }, call) => {
      const asker = worktreeAround(question.worktree ?? call.worktree);
      if (asker === undefined) throw needsWorktree();
      const ask = { ...question, taskId: task_id, worktree: asker };
      const asked = await askHuman(call.queue, ask, otherQueues(call.queue, call));
      const { record, joined, holder } = asked;
      askedFrom.set(record.id, asker);
      await pushQuestion(call.queue, asked, call.signal);
      return { ...handOver(holder, record, asker, call), joined };
    },
  }),

  tool("wait_for_answer", {
    description:
      "Wait for an escalation to be closed, and return its record. The answer is in `resolution`; status " +
      "dismissed means that it was closed without a go-ahead. If `timed_out` is true, nobody has answered: call again.",
    effect: "adds",
    parameters: {
      escalation_id: escalationId,
      timeout_seconds: optional(z.number().check(z.gte(0), z.lte(LONGEST_WAIT)), `Default: ${DEFAULT_WAIT}`),
      worktree,
    },
    run: async ({ escalation_id: id, timeout_seconds = DEFAULT_WAIT, worktree: given }, call) => {
      const asker = worktreeAround(given ?? askedFrom.get(id) ?? call.worktree);
      const holder = holderOf(call.queue, otherQueues(call.queue, call), id, asker);
      // An answer that is handed over but not collected would be used a second time.
      if (asker === undefined && readReceipt(holder, id, "open") !== undefined) throw needsWorktree();
      const record = await waitForAnswer(holder, id, {
        timeout: timeout_seconds * SECOND,
        signal: call.signal,
      });
      return { ...handOver(holder, record, asker, call), timed_out: !isClosed(record) };
    },
  }),
];
