import { instant } from "@watchbill/shared/cli";
import { hasOffset } from "@watchbill/shared/time";
import { InvalidArgumentError } from "commander";

export interface ProjectOptions {
  projectRoot?: string;
  worktree?: string;
  config?: string;
  mainBranch?: string;
  now?: number;
}

export interface TaskOptions extends ProjectOptions {
  taskId: string;
  tag: string;
  proposal?: string;
}

/** A guessed zone could expire charges hours early. */
export function instantWithOffset(text: string): number {
  if (hasOffset(text)) return instant(text);
  throw new InvalidArgumentError("Expected an ISO 8601 time with an offset, such as 2026-03-02T09:15:00Z.");
}
