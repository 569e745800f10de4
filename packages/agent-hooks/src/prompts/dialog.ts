// After a yes at the keyboard, no hook runs until the tool has finished, which can take minutes. Claude Code's
// own status file says at once that its dialog has closed. Where that file is missing, the later hooks do.
import { join } from "node:path";
import { readJson } from "@watchbill/shared/files";
import { claudeFolder } from "@watchbill/shared/session/client-folders";

export interface Dialog {
  folder: string;
  isOpen: () => boolean;
  /** It has been seen open, and is no longer. */
  hasClosed: () => boolean;
}

export function dialogOf(pid: number, session: string): Dialog {
  const folder = join(claudeFolder(), "sessions");
  let wasOpen = false;
  const readStatus = (): unknown => {
    try {
      const { sessionId, status } = readJson(join(folder, `${pid}.json`)) as Record<string, unknown>;
      if (sessionId !== session) return undefined;
      wasOpen ||= status === "waiting";
      return status;
    } catch {
      return undefined;
    }
  };
  return {
    folder,
    isOpen: () => readStatus() === "waiting",
    hasClosed: () => (readStatus() ?? "waiting") !== "waiting" && wasOpen,
  };
}
