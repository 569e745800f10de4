// Turns a button's request into an answer. The server replays old ones, so each may come any number of times.

import { pushSoon } from "@watchbill/push/background";
import type { Notice } from "@watchbill/push/notice";
import { type Entry, editOutbox, readOutbox } from "@watchbill/push/outbox";
import type { Replies } from "@watchbill/push/replies";
import { pushAgain } from "@watchbill/push/schedule";
import type { Tap } from "@watchbill/push/signing";
import { readWaiting } from "@watchbill/push/waiting";
import { answerQuestions } from "@watchbill/questions/answers/answer";
import { keyText } from "@watchbill/shared/schemas/preparation";
import type { Context } from "@watchbill/storage";

export async function applyTap(context: Context, replies: Replies, tap: Tap): Promise<void> {
  const edit = <Result>(change: (entry: Entry) => Result): Promise<Result | undefined> =>
    editOutbox(context, replies.channel, ({ entries }) => {
      const entry = entries[tap.pushId];
      return entry && change(entry);
    });
  const entry = (await readOutbox(context, replies.channel)).entries[tap.pushId];
  if (entry === undefined || entry.spent.includes(tap.nonce)) return;
  const notice = (await readWaiting(context, [entry.key])).notices.get(keyText(entry.key));
  if (notice?.pushId !== tap.pushId || (notice.isApproval && !replies.approvals)) return;

  const isCurrent = entry.nonce === tap.nonce && notice.wording.digest === tap.digest;
  // Noted first, so that a contrary tap loses even if this answer has to be tried again.
  if (isCurrent && !(await edit((current) => isFirst(current, tap)))) return;
  const isTaken = isCurrent && (await answer(context, notice, tap));
  await edit((current) => {
    if (current.spent.includes(tap.nonce)) return;
    current.spent.push(tap.nonce);
    // The tap took the notification off the phone, and the question still waits.
    if (!isTaken && (current.tapped === null || current.nonce === tap.nonce)) pushAgain(current);
  });
  if (!isTaken) pushSoon([entry.key]);
}

/** False if the person must answer again. Throws if the answer must be tried again. */
async function answer(context: Context, { key, id }: Notice, { digest, label }: Tap): Promise<boolean> {
  const given = { key, shown: digest, kind: "option" as const, labels: [label], note: "" };
  const { results, settle } = await answerQuestions(context, {}, [given], { surface: "phone" });
  await settle();
  const [result] = results;
  if (result?.status === "failed") throw new Error(result.message);
  if (result?.status !== "ask_back" && result?.status !== "refused") return true;
  context.warn(`a tap on ${id} was not applied: ${result.message}`);
  return false;
}

function isFirst(entry: Entry, { nonce, label }: Tap): boolean {
  if (entry.nonce !== nonce) return false;
  entry.tapped ??= label;
  return entry.tapped === label;
}
