// A button's body, signed so that only this host can have made it, for one question, wording and option.
import { createHmac, timingSafeEqual } from "node:crypto";

export interface Tap {
  pushId: string;
  /** New whenever a question is pushed with new buttons, which ends the old ones. */
  nonce: string;
  digest: string;
  label: string;
}

const BODY = /^(\w+)\.(\w+)\.(\w+)\.[\w-]+\.(.+)$/s;

export function keyedDigest(key: string, ...parts: readonly string[]): string {
  return createHmac("sha256", key).update(JSON.stringify(parts)).digest("base64url").slice(0, 27);
}

export function signTap(key: string, { pushId, nonce, digest, label }: Tap): string {
  return [pushId, nonce, digest, keyedDigest(key, "tap", pushId, nonce, digest, label), label].join(".");
}

/** Undefined unless `body` is exactly what `signTap` gave with this key. */
export function verifyTap(key: string, body: string): Tap | undefined {
  const [, pushId = "", nonce = "", digest = "", label = ""] = BODY.exec(body) ?? [];
  const tap = { pushId, nonce, digest, label };
  const [given, expected] = [Buffer.from(body), Buffer.from(signTap(key, tap))];
  return given.length === expected.length && timingSafeEqual(given, expected) ? tap : undefined;
}
