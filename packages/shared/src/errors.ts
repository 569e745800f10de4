/** The exit codes shared by every verb that has none of its own. */
export const EXIT = { done: 0, failed: 1, usage: 2, askBack: 3, held: 75, timedOut: 124 } as const;

export interface ErrorDetails {
  /** The next step, for whoever reads the message. */
  hint?: string;
  exitCode?: number;
  /** Printed beside `error` and `code` in the JSON form. */
  fields?: Record<string, unknown>;
  cause?: unknown;
}

/** A failure that the product expects: it has a stable code and needs no stack trace. */
export class WatchbillError extends Error {
  readonly code: string;
  readonly hint: string | undefined;
  readonly exitCode: number;
  readonly fields: Record<string, unknown>;

  constructor(code: string, message: string, details: ErrorDetails = {}) {
    super(message, { cause: details.cause });
    this.code = code;
    this.hint = details.hint;
    this.exitCode = details.exitCode ?? EXIT.failed;
    this.fields = details.fields ?? {};
  }
}

export class UsageError extends WatchbillError {
  constructor(message: string, hint?: string) {
    super("usage", message, { hint, exitCode: EXIT.usage });
  }
}

/** The `code` of one of our errors or of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

export function messageOf(error: unknown): string {
  if (codeOf(error) === "ENOENT" && (error as NodeJS.ErrnoException).syscall === "uv_cwd") {
    return "the current folder has been deleted; change to one that exists, such as the project's, and try again";
  }
  return error instanceof Error ? error.message : String(error);
}

/** fetch says only "fetch failed", and keeps the reason as its cause. The result may be empty. */
export function underlyingMessage(error: unknown): string {
  return messageOf((error instanceof Error && error.cause) || error);
}

/** The message, with the path in front unless it names it already. */
export function namingPath(path: string, message: string): string {
  return message.includes(path) ? message : `${path}: ${message}`;
}

const BAD_DATA = ["bad_json", "invalid_data", "not_utf8", "too_deep", "too_large", "not_a_file"];

/** Whether a read failed because of what is there, so that trying again cannot help. */
export function isBadData(error: unknown): boolean {
  return BAD_DATA.includes(codeOf(error) ?? "");
}

/** Runs `action`, giving undefined where its file or folder does not exist. Other errors pass. */
export function unlessMissing<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error;
  }
}
