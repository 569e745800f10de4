// Tries a topic as it will be used, and saves it only if all of that works.

import type { Push } from "@watchbill/push/ntfy/message";
import { sendPush } from "@watchbill/push/ntfy/publish";
import { PushError, type RequestOptions } from "@watchbill/push/ntfy/request";
import { readTopic } from "@watchbill/push/ntfy/subscribe";
import { checkTopicUrl, redactTopicUrl, topicName } from "@watchbill/push/ntfy/topic";
import { deleteKey, repliesOf } from "@watchbill/push/replies";
import { UsageError, WatchbillError } from "@watchbill/shared/errors";
import { updateSettings } from "@watchbill/shared/settings";
import { openContext } from "@watchbill/storage";

export const READERS_CAN_ANSWER =
  "Whoever can read this topic can answer your agents, so keep its name secret.";

const MIN_OPEN_TOPIC_LENGTH = 20;
const TEST: Push = {
  title: "Watchbill",
  message: "Questions from your agents will arrive here.",
  priority: "default",
  tags: ["white_check_mark"],
};

export interface PhoneChoice {
  url: string;
  replies: boolean;
  approvals: boolean;
}

export async function connectPhone({ url: given, replies, approvals }: PhoneChoice): Promise<void> {
  const url = checkTopicUrl("the push address", given);
  if (replies) await checkCaller(approvals);
  const settings = {
    ntfy_url: url,
    ntfy_replies: replies || undefined,
    ntfy_approvals: approvals || undefined,
  };
  try {
    await checkPath(url);
    const replyUrl = repliesOf(settings)?.topicUrl;
    if (replyUrl !== undefined) await checkReplies(url, replyUrl);
    await sendPush(url, TEST);
  } catch (error) {
    if (!(error instanceof PushError)) throw error;
    const message = `the test push to ${redactTopicUrl(url)} failed, so nothing was saved: ${error.message}`;
    throw new WatchbillError(error.code, message, { hint: error.hint });
  }
  await updateSettings(settings);
  if (!replies) deleteKey();
}

async function checkCaller(approvals: boolean): Promise<void> {
  const { storage, caller } = await openContext();
  if (approvals && caller.session !== null) {
    throw new WatchbillError("person_only", "only a person can let a phone allow tools", {
      hint: "Run this in a terminal of your own, outside the agent's session.",
    });
  }
  if (!(await storage.mayRule())) {
    throw new WatchbillError(
      "may_not_rule",
      "this host's database role may not answer, so no tap could be applied",
      {
        hint: "Leave out --replies on this host.",
      },
    );
  }
}

/** ntfy takes a segment after the topic for the id of a notification. One before it may be a proxy's. */
async function checkPath(url: string): Promise<void> {
  if (new URL(url).pathname === `/${topicName(url)}`) return;
  await canRead(url).catch((error: unknown) => {
    if (!(error instanceof PushError && error.status === 404)) throw error;
    const message = "the address goes on after its topic, so each push would replace the last";
    throw new UsageError(message, "Expected https://SERVER/TOPIC.");
  });
}

async function checkReplies(url: string, replyUrl: string): Promise<void> {
  if (topicName(url).length < MIN_OPEN_TOPIC_LENGTH && (await canRead(url, { anonymous: true }))) {
    throw new WatchbillError(
      "guessable_topic",
      "anyone who guessed this short topic could answer your agents",
      {
        hint: `Choose a random one of ${MIN_OPEN_TOPIC_LENGTH} characters or more, as \`watchbill setup\` does.`,
      },
    );
  }
  const name = topicName(replyUrl);
  const needed = [
    (await isAllowed(sendPush(replyUrl, TEST, { anonymous: true })))
      ? []
      : `ntfy access everyone ${name} write-only`,
    (await canRead(replyUrl)) ? [] : `ntfy access YOUR_USER ${name} read-only`,
  ].flat();
  if (needed.length === 0) return;
  const commands = needed.map((command) => `\`${command}\``).join(" and ");
  throw new WatchbillError(
    "replies_refused",
    "the server would not let a tap through, so nothing was saved",
    {
      hint: `A button holds no token, and this host reads taps with NTFY_TOKEN. On the server, run ${commands}. Then repeat this command.`,
      fields: { reply_topic: name },
    },
  );
}

function canRead(url: string, options?: RequestOptions): Promise<boolean> {
  const messages = readTopic(url, options);
  return isAllowed(messages.next().finally(() => messages.return(undefined)));
}

async function isAllowed(request: Promise<unknown>): Promise<boolean> {
  try {
    await request;
    return true;
  } catch (error) {
    if (error instanceof PushError && error.isForbidden) return false;
    throw error;
  }
}
