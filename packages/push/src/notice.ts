// What a push is about: a question that waits for a person, as it reads now.

import type { EarlierAnswer } from "@watchbill/escalations/earlier";
import { isApproval, promptKindOf } from "@watchbill/escalations/rules/prompts";
import {
  recommendedLabel,
  type Wording,
  type WordingSource,
  wordingOf,
} from "@watchbill/escalations/wording";
import { sha256 } from "@watchbill/shared/digest";
import type { Ask } from "@watchbill/shared/schemas/ask";
import type { Decision } from "@watchbill/shared/schemas/decision";
import type { Escalation } from "@watchbill/shared/schemas/escalation";
import type { ItemKey } from "@watchbill/shared/schemas/preparation";
import { parseTimestamp, SECOND } from "@watchbill/shared/time";
import type { QueueInfo } from "@watchbill/storage";

/** A person at the keyboard answers the client's own dialog sooner than this. */
const PROMPT_DELAY = 30 * SECOND;

export interface Notice {
  /** Names its notification. It differs for a later question that reuses the record's id. */
  pushId: string;
  key: ItemKey;
  id: string;
  project: string;
  severity: string;
  wording: Wording;
  /** The asker gave more than the question. */
  hasDetail: boolean;
  ask: Ask | undefined;
  /** The labels of the options that the asker and a preparer recommend. */
  askerChoice: string | undefined;
  preparedChoice: string | undefined;
  /** An orchestrator acts on the close, so only an option that names its action is a whole answer. */
  needsAction: boolean;
  /** A client's request for a tool or a plan. Its question names the tool, and its detail is the command. */
  isApproval: boolean;
  dueAt: number;
  /** Looked up only when it is sent. */
  earlier: () => Promise<EarlierAnswer | undefined>;
}

export interface NoticeSource extends WordingSource {
  key: ItemKey;
  queue?: QueueInfo;
  record?: Escalation;
  decision?: Decision;
  ask?: Ask;
  earlier?: Notice["earlier"];
}

export function noticeOf(source: NoticeSource): Notice {
  const { key, queue, record, decision, preparation, ask } = source;
  const filed = decision?.filed_at ?? record?.timestamp;
  const prompt = queue && record && promptKindOf(queue.kind, record);
  const recommendation = preparation?.recommendation;
  const wording = wordingOf(source);
  return {
    pushId: sha256(JSON.stringify([key, filed]), 16),
    key,
    id: key[0] === "esc" ? key[2] : key[1],
    project: decision?.project ?? queue?.project ?? "Watchbill",
    severity: (decision ?? record)?.severity ?? "",
    wording,
    hasDetail: Boolean(record?.detail) && record?.detail !== record?.summary,
    ask,
    askerChoice: recommendedLabel(ask?.recommend, record, wording.options),
    preparedChoice: recommendation && "option" in recommendation ? recommendation.option.trim() : undefined,
    earlier: source.earlier ?? (async () => undefined),
    needsAction: record !== undefined && queue?.orchestrated === true,
    isApproval: isApproval(prompt),
    dueAt: prompt === undefined ? 0 : (parseTimestamp(filed) ?? 0) + PROMPT_DELAY,
  };
}
