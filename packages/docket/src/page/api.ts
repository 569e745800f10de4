import type { Reply, SendResult, Snapshot } from "@watchbill/questions/view/view";

const UNREACHABLE = "Cannot reach prepare-sitting docket.";

/** The sitting. Given the revision on screen, the server holds the request until something changes. */
export function fetchSnapshot(revision: string): Promise<Snapshot> {
  return request(`sitting?after=${revision}`);
}

export async function sendReply(reply: Reply): Promise<SendResult> {
  const headers = { "Content-Type": "application/json" };
  try {
    return await request("answer", { method: "POST", headers, body: JSON.stringify(reply) });
  } catch (error) {
    const remarks = ["Your answer is still here, and sending it again is safe."];
    return { applied: false, message: (error as Error).message, remarks };
  }
}

async function request<Result>(path: string, init?: RequestInit): Promise<Result> {
  const response = await fetch(path, init).catch(() => undefined);
  if (response?.ok) return response.json();
  // Our own errors are plain text. Anything else comes from a tunnel.
  const isOurs = response?.headers.get("Content-Type")?.startsWith("text/plain");
  throw new Error((isOurs && (await response?.text())) || UNREACHABLE);
}
