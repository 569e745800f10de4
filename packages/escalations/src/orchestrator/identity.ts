// Ids repeat between queues, so every tool's description ends by saying which queue it serves.
import type { QueueInfo } from "@watchbill/storage";

export const HEADERS = {
  identity: "x-escalation-identity",
  levels: "x-escalation-levels",
  /** Marks a close that we pass on, so that a server which is its own target cannot loop. */
  forwarded: "x-watchbill-forwarded",
} as const;

export function identityBlock(queue: QueueInfo): string {
  const { kind, project } = queue;
  return [
    `THIS ENDPOINT SERVES: ${queue.id} (kind=${kind}, project=${(kind === "project" && project) || "n/a"}).`,
    "Results cover this store alone. An empty list or a missing id says nothing about any other queue.",
  ].join("\n");
}

/** The queue folder that a tool's description names, if it names one. */
export function servedQueue(description: string): string | undefined {
  return [...description.matchAll(/^\s*THIS ENDPOINT SERVES: (.+) \(kind=\w+, project=.*\)\.\s*$/gm)].at(
    -1,
  )?.[1];
}
