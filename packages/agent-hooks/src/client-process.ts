// What a hook can tell of the client that started it.
import type { Client } from "@watchbill/shared/session/asker";
import { isRunning } from "@watchbill/shared/session/processes";
import { watchFolders } from "@watchbill/shared/watch";

const CHECK_INTERVAL = 500;

/** Whether this is Claude Code with a person's screen, as opposed to `claude -p` or Codex. */
export function isInteractiveClaude(client: Client): boolean {
  return client === "claude-code" && process.env.CLAUDE_CODE_SESSION_ATTENDED === "1";
}

export function clientPid(client: Client): number {
  return Number(process.env[client === "codex" ? "WATCHBILL_CLIENT_PID" : "CLAUDE_PID"]) || process.ppid;
}

export interface Interruptions {
  /** Asked again whenever one of `folders` changes. */
  isOver: () => boolean;
  folders: readonly string[];
}

/** Aborts once a waiting hook is of no more use: it is signalled, its client has gone, or `isOver` says so. */
export function interruption(client: Client, { isOver, folders }: Interruptions): AbortSignal {
  const controller = new AbortController();
  const pid = clientPid(client);
  const check = (): void => {
    if (!isRunning(pid) || isOver()) controller.abort();
  };
  for (const signal of ["SIGTERM", "SIGHUP", "SIGINT"]) process.once(signal, () => controller.abort());
  setInterval(check, CHECK_INTERVAL).unref();
  void (async (): Promise<void> => {
    for await (const _ of watchFolders(folders, { signal: controller.signal })) check();
  })();
  return controller.signal;
}
