import { DAY, formatDate } from "@watchbill/shared/time";
import { type Issue, isParked } from "../issue.ts";
import { keyIn } from "../open.ts";
import type { ReportOptions } from "../options.ts";
import { withProjectLock } from "../store.ts";
import { isUncertain, type ToolCall, type Tracker } from "../tracker.ts";
import { composeReport, type WalkSummary } from "./compose.ts";
import { gather } from "./gather.ts";

const DESCRIPTION =
  "## Summary\n\nThe backlog controller reports here once a day. There is no work to do in this issue, so please leave it in icebox and do not hand it over.";

export interface DailyReport {
  day: string;
  /** Null until the first report is posted. */
  issue: string | null;
  /** Whether this run posted it. */
  posted: boolean;
  /** Whether today's report is still to be posted. */
  due: boolean;
  /** Absent when `--post` found today's report already there. */
  text?: string;
  /** The call that parks the report issue, where we have no right to. */
  call?: ToolCall;
}

interface LastReport {
  issue: Issue | undefined;
  at: number | undefined;
  today: boolean;
}

export async function lastReport(
  tracker: Tracker,
  named: string | undefined,
  now: number,
  thorough: boolean = false,
): Promise<LastReport> {
  const issue = named ? await tracker.issue(keyIn(tracker, named)) : await tracker.findReportIssue(thorough);
  const at = issue && (await tracker.lastReportAt(issue.key));
  return { issue, at, today: at !== undefined && formatDate(at) >= formatDate(now) };
}

export async function dailyReport(
  tracker: Tracker,
  { post, reportIssue }: ReportOptions,
  walk: WalkSummary | undefined,
  now: number,
): Promise<DailyReport> {
  const day = formatDate(now);
  const write = async ({ at = now - DAY }: LastReport): Promise<string> =>
    composeReport({ day, walk, ...(await gather(tracker, at)) });
  if (!post) {
    const last = await lastReport(tracker, reportIssue, now);
    return { day, issue: last.issue?.key ?? null, posted: false, due: !last.today, text: await write(last) };
  }
  return withProjectLock(tracker.project, async () => {
    const last = await lastReport(tracker, reportIssue, now, true);
    const text = last.today ? undefined : await write(last);
    const issue = last.issue ?? (await tracker.createReportIssue(DESCRIPTION));
    if (text !== undefined) await postOnce(tracker, issue.key, text, now);
    // Checked on every run, since the one that created it may not have got this far.
    const needsParking = !reportIssue && !isParked(issue) && issue.status !== "done";
    const call = needsParking ? await tracker.setStatus(issue, "icebox") : undefined;
    return { day, issue: issue.key, posted: text !== undefined, due: false, text, call };
  });
}

async function postOnce(tracker: Tracker, key: string, text: string, now: number): Promise<void> {
  try {
    await tracker.postReport(key, text, formatDate(now));
  } catch (error) {
    const reread = isUncertain(error)
      ? await lastReport(tracker, key, now).catch(() => undefined)
      : undefined;
    if (!reread?.today) throw error;
  }
}
