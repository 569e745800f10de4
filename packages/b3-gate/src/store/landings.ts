// What `land` has done and is doing. The state file's format is shared, so this is kept apart from it.
import { join } from "node:path";
import { readJson, replaceFile, syncEarlierWrites } from "@watchbill/shared/files";
import { indentedJson } from "@watchbill/shared/json";
import { withLock } from "@watchbill/shared/lock";
import { HOUR } from "@watchbill/shared/time";
import { validate } from "@watchbill/shared/validate";
import * as z from "zod/mini";

const landingSchema = z.object({
  launch: z.object({ task_id: z.string(), head_sha: z.string(), investigated_at: z.string() }),
  /** The worktree's commit. */
  fix: z.string(),
  ref: z.string(),
  /** The commit that `ref` moves to. */
  sha: z.string(),
  /** When its slot was charged, in Unix milliseconds. */
  at: z.number(),
});

const landingsSchema = z.object({
  landed: z.array(landingSchema),
  /** Written before the charge, and kept until it is known whether main moved. */
  pending: z.optional(landingSchema),
});

export type Landing = z.output<typeof landingSchema>;
export type Landings = z.output<typeof landingsSchema>;

function landingsPath(commonDir: string): string {
  return join(commonDir, "b3-landings.json");
}

/** One landing at a time, so each is verified on top of the last. The wait may span a verification. */
export function withLandingLock<T>(commonDir: string, work: () => Promise<T>): Promise<T> {
  const synced = (): Promise<T> => {
    syncEarlierWrites(commonDir);
    return work();
  };
  return withLock(join(commonDir, "b3-landings.flock"), synced, { timeout: HOUR });
}

export function readLandings(commonDir: string): Landings {
  const path = landingsPath(commonDir);
  return validate(landingsSchema, readJson(path) ?? { landed: [] }, path);
}

export function writeLandings(commonDir: string, landings: Landings): void {
  replaceFile(landingsPath(commonDir), indentedJson(landings), { mode: 0o666, underLock: true });
}
