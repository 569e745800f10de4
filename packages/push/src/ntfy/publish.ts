import type { OutgoingHttpHeaders } from "node:http";
import { ellipsize, oneLine, plainText } from "@watchbill/shared/text";
import { clipToBytes, MAX_MESSAGE_BYTES, type Push } from "./message.ts";
import { PushError, type RequestOptions, requestTopic } from "./request.ts";

const MAX_TITLE_LENGTH = 200;

/** Sends one notification, once. Long text is cut to fit, and any failure throws a `PushError`. */
export async function sendPush(topicUrl: string, push: Push, options: RequestOptions = {}): Promise<void> {
  const body = clipToBytes(plainText(push.message), MAX_MESSAGE_BYTES);
  (await requestTopic(topicUrl, { ...options, method: "POST", headers: headersOf(push), body })).destroy();
}

export async function clearPush(topicUrl: string, id: string, options: RequestOptions = {}): Promise<void> {
  try {
    (await requestTopic(topicUrl, { ...options, method: "PUT", path: `/${id}/clear` })).destroy();
  } catch (error) {
    // An older server cannot clear, and never will.
    if (!(error instanceof PushError && error.status === 404)) throw error;
  }
}

// Headers rather than ntfy's JSON form, whose size limit also counts the escaping of quotation marks.
function headersOf({ title, priority, tags, id, link, buttons = [] }: Push): OutgoingHttpHeaders {
  const actions = buttons.map((button) => ({ action: "http", ...button, clear: true }));
  return {
    "Content-Type": "text/plain; charset=utf-8",
    Title: encodeHeader(ellipsize(oneLine(title), MAX_TITLE_LENGTH)),
    Priority: priority,
    Tags: tags.join(","),
    ...(id === undefined ? {} : { "X-Sequence-ID": id }),
    ...(link === undefined ? {} : { Click: encodeHeader(link) }),
    ...(actions.length === 0 ? {} : { Actions: encodeHeader(JSON.stringify(actions)) }),
  };
}

/** A header carries only ASCII, so ntfy reads RFC 2047 words in it. */
function encodeHeader(text: string): string {
  return /[^ -~]|=\?/.test(text) ? `=?UTF-8?B?${Buffer.from(text).toString("base64")}?=` : text;
}
