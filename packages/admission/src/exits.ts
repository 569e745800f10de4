// A result that is only partly good is still printed whole. These say so on stderr and in the exit code.
import { note, warn } from "@watchbill/shared/cli";
import { EXIT } from "@watchbill/shared/errors";
import { counted } from "@watchbill/shared/text";
import type { Ruling } from "./duties.ts";
import type { FailedTake } from "./hand-over.ts";
import { renderCall } from "./render.ts";
import type { ToolCall } from "./tracker.ts";
import type { Walk } from "./walk.ts";

export function explainFailedTakes(failed: readonly FailedTake[]): void {
  for (const { key, left } of failed) {
    if (left !== "untouched")
      note(`Run \`admission take ${key}\` to finish that take. It will not comment twice.`);
  }
}

export function walkExit({ skipped, failed, error }: Walk): number {
  const unread = skipped.filter(({ row }) => row === "unreadable");
  if (unread.length > 0) warn(`${counted(unread.length, "issue")} could not be read: ${unread[0]?.evidence}`);
  if (error === undefined) return EXIT.done;
  note(`error: ${error}`);
  explainFailedTakes(failed);
  return EXIT.failed;
}

export function rulingsExit(rulings: readonly Ruling[]): number {
  const unread = rulings.filter(({ action }) => action === "unreadable");
  for (const { key, reason } of unread) note(`error: cannot read ${key ? `${key}: ` : ""}${reason}`);
  return unread.length > 0 ? EXIT.failed : EXIT.done;
}

export function callExit(call: ToolCall | undefined): number {
  if (call === undefined) return EXIT.done;
  note(`There is no operator's token, so the status is unchanged. Make this call: ${renderCall(call)}`);
  return EXIT.askBack;
}
