import { isSharedHost } from "./shared-host.ts";

/** The Claude Code session that a command was called from. */
export interface Caller {
  /** `CLAUDE_PID`, if it is an integer above 0. */
  pid: number | undefined;
  /** Whether that process is a `claude agents` host, whose pid all of its sessions share. */
  hosted: boolean;
  /** `CLAUDE_CODE_SESSION_ID`, if it is well formed. */
  sessionId: string | undefined;
}

export function identifyCaller(env: NodeJS.ProcessEnv = process.env): Caller {
  const digits = env.CLAUDE_PID?.trim() ?? "";
  const number = /^\+?\d+$/.test(digits) ? Number(digits) : 0;
  const pid = number > 0 && Number.isSafeInteger(number) ? number : undefined;
  const sessionId = /^[A-Za-z0-9-]{1,128}$/.exec(env.CLAUDE_CODE_SESSION_ID?.trim() ?? "")?.[0];
  // Where the system does not tell, the session's id is the safer name.
  return { pid, hosted: pid !== undefined && (isSharedHost(pid) ?? sessionId !== undefined), sessionId };
}

/** The pid that lives exactly as long as the caller's session, if there is one. */
export function ownPid({ pid, hosted }: Caller = identifyCaller()): number | undefined {
  return hosted ? undefined : pid;
}
