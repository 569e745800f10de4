// What a person answered, kept beside each record in `.answers/<id>.json`.
import { ensureFolder, replaceFile, syncFolder } from "@watchbill/shared/files";
import { answerSchema, type StoredAnswer } from "@watchbill/shared/schemas/answer";
import { checkId } from "../../interface/ids.ts";
import { readChecked } from "../json-file.ts";
import { MAX_STORE_BYTES } from "../limits.ts";
import type { QueueFolder } from "./layout.ts";

export const answersFolder = ({ dir }: QueueFolder): string => `${dir}/.answers`;
export const answerPath = (queue: QueueFolder, id: string): string =>
  `${answersFolder(queue)}/${checkId(id)}.json`;

/** A damaged one throws: without it, an agent could not be told which wording was answered. */
export function readAnswer(queue: QueueFolder, id: string): StoredAnswer | undefined {
  return readChecked(answerSchema, answerPath(queue, id), MAX_STORE_BYTES);
}

export function saveAnswers(queue: QueueFolder, answers: ReadonlyMap<string, StoredAnswer>): void {
  if (answers.size === 0) return;
  const folder = answersFolder(queue);
  ensureFolder(folder);
  for (const [id, answer] of answers) {
    const options = { underLock: true, batch: true, maxBytes: MAX_STORE_BYTES };
    replaceFile(answerPath(queue, id), JSON.stringify(answer, null, 2), options);
  }
  syncFolder(folder);
}
