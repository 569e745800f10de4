// This host's key, and the topic on which it hears taps.

import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { createFile, ensureFolder, readText, removeFile } from "@watchbill/shared/files";
import { fleetRoot } from "@watchbill/shared/fleet";
import type { Settings } from "@watchbill/shared/settings";
import type { Context } from "@watchbill/storage";
import { siblingTopic, withoutCredentials } from "./ntfy/topic.ts";
import { topicChannel } from "./outbox.ts";
import { keyedDigest } from "./signing.ts";

export interface Replies {
  /** The outbox that holds the buttons. */
  channel: string;
  key: string;
  /** Made from the key, so it cannot be guessed, and stays the same while a server's owner allows it. */
  topicUrl: string;
  approvals: boolean;
}

const keyPath = (): string => join(fleetRoot(), "reply-key");

/** Undefined unless the settings turn replies on. The key is made when it is first needed. */
export function repliesOf({ ntfy_url, ntfy_replies, ntfy_approvals = false }: Settings): Replies | undefined {
  if (!ntfy_url || !ntfy_replies) return undefined;
  const key = readText(keyPath())?.trim() ?? createKey();
  if (key.length < 32) throw new Error(`${keyPath()} is damaged; delete it, and a new key will be made`);
  const name = `reply-${keyedDigest(key, "topic", withoutCredentials(ntfy_url))}`;
  return {
    channel: topicChannel(ntfy_url),
    key,
    topicUrl: siblingTopic(ntfy_url, name),
    approvals: ntfy_approvals,
  };
}

/** A host whose database role may not rule could apply no tap, so it sends no buttons. */
export async function usableReplies(context: Context, settings: Settings): Promise<Replies | undefined> {
  return settings.ntfy_replies && (await context.storage.mayRule()) ? repliesOf(settings) : undefined;
}

function createKey(): string {
  ensureFolder(fleetRoot());
  // Of several processes that come here at once, one creates it and all read that one.
  createFile(keyPath(), `${randomBytes(32).toString("hex")}\n`);
  return readText(keyPath())?.trim() ?? "";
}

/** Ends every button that has been sent. */
export function deleteKey(): void {
  removeFile(keyPath());
}
