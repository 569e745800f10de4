import { UsageError } from "@watchbill/shared/errors";

/** Refuses what cannot be a topic's address, without repeating it. `source` says where it was given. */
export function checkTopicUrl(source: string, text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url === undefined || !/^https?:$/.test(url.protocol) || /^\/*$/.test(url.pathname)) {
    throw new UsageError(`${source} is not an ntfy topic's address`, "Expected https://SERVER/TOPIC.");
  }
  url.pathname = url.pathname.replace(/\/+$/, "");
  return url.href;
}

/** An address fit for a log. Whoever knows a topic's name can read it, so only the server is shown. */
export function redactTopicUrl(text: string): string {
  const origin = URL.canParse(text) ? new URL(text).origin : "";
  return origin.startsWith("http") ? `${origin}/***` : "***";
}

export function topicName(topicUrl: string): string {
  return new URL(topicUrl).pathname.replace(/.*\//, "");
}

/** Another topic of the same server, with the same credentials. */
export function siblingTopic(topicUrl: string, name: string): string {
  const url = new URL(topicUrl);
  url.pathname = url.pathname.replace(/[^/]*$/, name);
  return url.href;
}

/** An address can carry a user and password, or a token in its query. */
export function withoutCredentials(topicUrl: string): string {
  const { origin, pathname } = new URL(topicUrl);
  return origin + pathname;
}
