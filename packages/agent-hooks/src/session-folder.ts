// The hooks of one session are separate processes on one host. They tell each other things through small
// files in a folder of that session's, which a shell can test for without starting Node.
import { rmdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fleetRoot } from "@watchbill/shared/fleet";

export function sessionFolder(session: string): string {
  return join(fleetRoot(), "hooks", session.replace(/[^\w-]/g, "_"));
}

/** This ends the session's waiting prompts and its waker, which watch their files. */
export function removeSessionFolder(session: string): void {
  rmSync(sessionFolder(session), { recursive: true, force: true });
}

/** Removes each folder in turn, until one has something in it. */
export function removeIfEmpty(...folders: string[]): void {
  try {
    for (const folder of folders) rmdirSync(folder);
  } catch {
    // Another hook is using it, or has removed it.
  }
}
