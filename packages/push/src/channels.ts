// The places that questions are pushed to.

import { sha256 } from "@watchbill/shared/digest";
import { docketLink } from "@watchbill/shared/docket-link";
import { describeAsker } from "@watchbill/shared/session/asker";
import type { Settings } from "@watchbill/shared/settings";
import { runProgram } from "@watchbill/shared/subprocess";
import { oneLine } from "@watchbill/shared/text";
import { SECOND } from "@watchbill/shared/time";
import type { Context } from "@watchbill/storage";
import { layOut } from "./layout.ts";
import type { Notice } from "./notice.ts";
import type { Button, Push } from "./ntfy/message.ts";
import { clearPush, sendPush } from "./ntfy/publish.ts";
import { checkTopicUrl, withoutCredentials } from "./ntfy/topic.ts";
import { topicChannel } from "./outbox.ts";
import { type Replies, usableReplies } from "./replies.ts";
import { keyedDigest, signTap } from "./signing.ts";

const COMMAND_TIMEOUT = 10 * SECOND;

/** Takes the place of the questions that the rate limit holds back. */
const OVERFLOW = {
  id: "watchbill-overflow",
  title: "More questions are waiting",
  message: "They will follow as the server's rate limit allows. `watchbill` lists them all now.",
  priority: "high",
  tags: ["hourglass"],
} as const satisfies Push;

export interface Channel {
  /** The key of its outbox. It does not give away a topic. */
  name: string;
  /** Names the key that signs its buttons, if it has any. */
  signer: string | null;
  send(notice: Notice, nonce: string, signal: AbortSignal): Promise<void>;
  /** What only an ntfy server has. Its requests are rationed. */
  server?: {
    clear(pushId: string, signal: AbortSignal): Promise<void>;
    showOverflow(shown: boolean, signal: AbortSignal): Promise<void>;
  };
}

export async function channelsOf(context: Context, settings: Settings): Promise<Channel[]> {
  const { ntfy_url: url, notify_command: command } = settings;
  return [
    ...(url ? [ntfyChannel(checkTopicUrl("ntfy_url", url), await usableReplies(context, settings))] : []),
    ...(command ? [commandChannel(command)] : []),
  ];
}

function ntfyChannel(url: string, replies: Replies | undefined): Channel {
  return {
    name: topicChannel(url),
    signer: replies ? keyedDigest(replies.key, "signer") : null,
    async send(notice, nonce, signal): Promise<void> {
      const tap = { pushId: notice.pushId, nonce, digest: notice.wording.digest };
      const requestFor =
        replies &&
        ((label: string): Omit<Button, "label"> => ({
          url: withoutCredentials(replies.topicUrl),
          body: signTap(replies.key, { ...tap, label }),
        }));
      const extras = { link: docketLink(notice), earlier: await notice.earlier() };
      const push = layOut(notice, { requestFor, approvals: replies?.approvals, ...extras });
      await sendPush(url, push, { signal });
    },
    server: {
      clear: (pushId, signal) => clearPush(url, pushId, { signal }),
      showOverflow: (shown, signal) =>
        shown ? sendPush(url, OVERFLOW, { signal }) : clearPush(url, OVERFLOW.id, { signal }),
    },
  };
}

function commandChannel(command: string): Channel {
  return {
    name: `command-${sha256(command, 16)}`,
    signer: null,
    async send(notice, _nonce, signal): Promise<void> {
      const input = `${JSON.stringify(await commandInput(notice))}\n`;
      const options = { input, signal, env: process.env, timeout: COMMAND_TIMEOUT };
      const { failure } = await runProgram("sh", ["-c", command], options);
      if (failure !== undefined) throw new Error(`notify_command: ${oneLine(failure)}`);
    },
  };
}

async function commandInput(notice: Notice): Promise<object> {
  const { id, project, severity, wording, ask, isApproval } = notice;
  const { title, message } = layOut(notice, { earlier: await notice.earlier() });
  return {
    id,
    project,
    severity,
    question: wording.question,
    detail: isApproval ? "" : wording.detail,
    options: wording.options.map(({ label, text }) => ({ label, text })),
    recommend: notice.askerChoice ?? null,
    multi: ask?.multi ?? false,
    asker: ask ? describeAsker(ask.asker) : null,
    link: docketLink(notice) ?? null,
    title,
    message,
  };
}
