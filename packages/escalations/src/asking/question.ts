// The record and the ask that a question becomes, and when two calls are the same ask.
import fnv1a from "@sindresorhus/fnv1a";
import { sha256 } from "@watchbill/shared/digest";
import { UsageError } from "@watchbill/shared/errors";
import { checkName } from "@watchbill/shared/limits";
import type { Ask, Asker } from "@watchbill/shared/schemas/ask";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import { sessionKey } from "@watchbill/shared/session/asker";
import { isBlank } from "@watchbill/shared/text";
import { formatTimestamp } from "@watchbill/shared/time";
import { idKeyOf } from "@watchbill/storage";
import { checkSeverity, NO_TASK } from "../rules/filing.ts";
import { recordFrom } from "../rules/record.ts";
import { findOption, labelOptions } from "../wording.ts";

export interface Question {
  question: string;
  options?: readonly string[];
  detail?: string;
  taskId?: string;
  /** Default `blocking`. */
  severity?: string;
  /** Default `question`. */
  category?: string;
  /** Names the ask in place of its text, and keeps its answer for later calls. */
  key?: string;
  /** The label or the text of the option that the asker would choose. */
  recommend?: string;
  multi?: boolean;
  /** The caller will wait for this many milliseconds, so the question is never seen without its waiter. */
  waitFor?: number;
}

export interface Draft {
  /** Its id is empty until it is filed. */
  record: Escalation;
  ask: Ask;
  /** The fingerprint that version 0.1 stored for it. Hashing so loads a module, which most asks can skip. */
  oldFingerprint: () => string;
}

export function draftQuestion(question: Question, asker: Asker, now: number): Draft {
  const { key, multi = false, taskId = NO_TASK, severity = "blocking", category = "question" } = question;
  const summary = tidy(question.question);
  const options = (question.options ?? []).map(tidy);
  const detail = (question.detail ?? "").replaceAll("\r\n", "\n").trimEnd();
  if (isBlank(summary)) throw new UsageError("the question is empty");
  if (options.some(isBlank)) throw new UsageError("an option is empty");
  if (multi && options.length === 0) throw new UsageError("multi needs options to choose from");
  checkSeverity(severity);
  idKeyOf(taskId);

  const timestamp = formatTimestamp(now);
  const fields = { task_id: taskId, agent_role: "agent", category, level: 2, severity, timestamp };
  const record = recordFrom({ ...fields, summary, detail, options, worktree: asker.worktree }, "");
  const content = key === undefined ? [taskId, summary, detail, options] : [checkName("the key", key)];
  const fingerprint = fnv1a(JSON.stringify([sessionKey(asker), asker.subagent, content]), {
    size: 64,
  }).toString(16);
  const recommend = indexOfOption(options, question.recommend);
  return {
    record,
    ask: {
      asker,
      fingerprint,
      keyed: key !== undefined,
      asked_at: timestamp,
      recommend,
      multi,
      waiter: null,
      collected: null,
    },
    oldFingerprint: () => sha256(JSON.stringify(content)),
  };
}

function tidy(text: string): string {
  return text.replaceAll("\r\n", "\n").trim();
}

function indexOfOption(texts: readonly string[], named: string | undefined): number | null {
  if (named === undefined) return null;
  const options = labelOptions(texts);
  const name = tidy(named).toLowerCase();
  // An option that came as a label and a description is named by its label.
  const byText = options.filter(({ label, text }) =>
    [text, `${label}: ${text}`].some((spelling) => `${spelling}: `.toLowerCase().startsWith(`${name}: `)),
  );
  const option = findOption(options, name) ?? (byText.length === 1 ? byText[0] : undefined);
  if (option !== undefined) return options.indexOf(option);
  const labels = options.map(({ label }) => label).join(", ");
  throw new UsageError(
    `recommend names no option: ${JSON.stringify(named)}`,
    labels === "" ? "Give the options too." : `Give one of ${labels}, in the order of the options.`,
  );
}
