import { UsageError } from "@watchbill/shared/errors";

/** Which issues a deployment lets the controller take. */
export type Scope =
  | { kind: "all" | "none" }
  | { kind: "labels"; labels: readonly string[] }
  /** Words that only the caller can apply. With none, the caller has not said. */
  | { kind: "judged"; words?: string };

export function parseScope(text: string | undefined): Scope {
  const words = text?.trim();
  if (!words) return { kind: "judged" };
  const kind = words.toLowerCase();
  if (kind === "all" || kind === "none") return { kind };
  if (!kind.startsWith("label:")) return { kind: "judged", words };
  const labels = words
    .slice("label:".length)
    .split(",")
    .map((label) => label.trim());
  if (labels.includes("")) throw new UsageError(`expected --scope label:NAME[,NAME], but got ${words}`);
  return { kind: "labels", labels };
}
