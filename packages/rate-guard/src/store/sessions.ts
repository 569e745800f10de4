// What each session last reported. The snapshot's format is shared, so this is kept beside it.
import { join } from "node:path";
import { readText, replaceFile } from "@watchbill/shared/files";
import * as z from "zod/mini";
import { fieldsIn, WINDOW_NAMES } from "../snapshot.ts";
import { guardFolder } from "./paths.ts";

const MOST_SESSIONS = 500;

const reportSchema = z.object({
  /** Digests, so that neither a session's id nor an address is stored. */
  session: z.string(),
  account: z.optional(z.string()),
  windows: z.array(z.object({ name: z.enum(WINDOW_NAMES), used: z.number(), resetsAt: z.number() })),
});

export type SessionReport = z.output<typeof reportSchema>;

function sessionsPath(): string {
  return join(guardFolder(), "watchbill-sessions.json");
}

/** A broken file costs only what it knew: each session is then met as new. */
function readReports(): SessionReport[] {
  return z.array(reportSchema).safeParse(fieldsIn(readText(sessionsPath()) ?? "").reports).data ?? [];
}

export function lastReportOf(session: string | undefined): SessionReport | undefined {
  return readReports().find((report) => report.session === session);
}

/** The caller holds the snapshot's lock. */
export function saveReport(report: SessionReport): void {
  const others = readReports().filter(({ session }) => session !== report.session);
  const reports = [...others, report].slice(-MOST_SESSIONS);
  replaceFile(sessionsPath(), `${JSON.stringify({ reports })}\n`, { underLock: true });
}
