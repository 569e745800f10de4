import type { Reply, SendResult, Snapshot } from "@watchbill/questions/view/view";
import { SECOND } from "@watchbill/shared/time";

/** The server holds a request for the sitting for up to 20 seconds. */
const TIMEOUT = { sitting: 35 * SECOND, post: 10 * SECOND };
/** In characters. A browser carries only 64 KiB of requests past the closing of their tab. */
const LONGEST_KEPT_ALIVE = 4000;

/** The sitting. Given the revision on screen, the server holds the request until something changes. */
export function fetchSnapshot(revision: string): Promise<Snapshot> {
  return request(`sitting?after=${revision}`, TIMEOUT.sitting);
}

export function sendReply(reply: Reply): Promise<SendResult> {
  return post("answer", reply);
}

export function markDone(key: string): Promise<SendResult> {
  return post("done", { key });
}

/** The server did not act on the request. After any other error, that is not known. */
class Rejection extends Error {}

function post(path: string, value: object): Promise<SendResult> {
  const body = JSON.stringify(value);
  const headers = { "Content-Type": "application/json" };
  const keepalive = body.length < LONGEST_KEPT_ALIVE;
  return request<SendResult>(path, TIMEOUT.post, { method: "POST", headers, body, keepalive }).catch(
    (error) => {
      if (error instanceof Rejection) return { applied: false, message: error.message, remarks: [] };
      throw error;
    },
  );
}

async function request<Result>(path: string, timeout: number, init?: RequestInit): Promise<Result> {
  const signal = AbortSignal.timeout(timeout);
  const lost = (): never => {
    throw new Error(signal.aborted ? `No reply in ${timeout / SECOND} seconds.` : "Cannot reach the docket.");
  };
  const response = await fetch(path, { ...init, signal, redirect: "manual" }).catch(lost);
  const text = await response.text().catch(lost);
  // A tunnel may answer with anything, under any status.
  if (response.headers.has("Docket")) {
    if (response.ok) return JSON.parse(text);
    throw [400, 413].includes(response.status) ? new Rejection(text) : new Error(text);
  }
  if (response.status >= 500) throw new Error(`Your tunnel cannot reach the docket (${response.status}).`);
  throw new Error("A proxy answered instead of the docket. Reload the page: you may need to sign in again.");
}
