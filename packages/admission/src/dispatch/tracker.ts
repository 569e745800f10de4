import type { GitHub } from "@watchbill/github/client";
import { hasName } from "@watchbill/github/shapes";
import { messageOf } from "@watchbill/shared/errors";
import { parseTimestamp } from "@watchbill/shared/time";
import { Family } from "../family.ts";
import type { Facts, Issue, SettableStatus } from "../issue.ts";
import { type State, supervised } from "../state.ts";
import type { Closure, ToolCall, Tracker, Wording } from "../tracker.ts";
import type { Dispatch, Query } from "./api.ts";
import { todoByPriority } from "./backlog.ts";
import type { Daemon } from "./daemon.ts";
import { closingMessage, historyOf, type Row, rowOf, WORDING } from "./facts.ts";

type Read = "history" | "issue";

/** Issues in Dispatch, run by the Legion daemon. */
export class DispatchTracker implements Tracker {
  readonly project: string;
  readonly label: string = "legion";
  readonly wording: Wording = WORDING;
  readonly github: GitHub;
  readonly #dispatch: Dispatch;
  readonly #daemon: Daemon;
  readonly #isRunning = new Map<string, boolean>();
  /** Skips come in runs, so the read that found the last one is tried first on the next issue. */
  #readOrder: readonly Read[] = ["history", "issue"];

  constructor(project: string, dispatch: Dispatch, daemon: Daemon, github: GitHub) {
    this.project = project;
    this.github = github;
    this.#dispatch = dispatch;
    this.#daemon = daemon;
  }

  keyOf(text: string): string | undefined {
    const [, project, number] = /^(.+)-([1-9]\d*)$/.exec(text.trim()) ?? [];
    return project?.toUpperCase() === this.project.toUpperCase() ? `${this.project}-${number}` : undefined;
  }

  async state(): Promise<State> {
    // Dispatch first. An issue leaves `todo` only once the daemon has it, so one of the two reads sees it.
    const handedOver = await this.#handedOver("todo");
    const { admission, ...supervision } = await this.#daemon.state();
    const { cap, active, waiting } = admission;
    const trees = [...(admission.trees ?? active), ...waiting];
    const known = [...active, ...trees, ...(admission.blocked ?? []).map(({ issue }) => issue)];
    const unheard = handedOver.filter(({ key }) => !known.includes(key));
    const pending = (await new Family(this).outside(trees, unheard)).map(({ key }) => key);
    return { cap, active, waiting, pending, trees, ...supervised(supervision) };
  }

  todo(): AsyncGenerator<Issue> {
    return todoByPriority(this.#dispatch, this.project);
  }

  handedOverInTriage(): Promise<Issue[]> {
    return this.#handedOver("triage");
  }

  async issue(key: string): Promise<Row> {
    return { ...rowOf(await this.#dispatch.issue(key)), isWhole: true };
  }

  async *readings(row: Row): AsyncGenerator<Facts> {
    yield row;
    let facts: Row = { ...row, claim: await this.#claimOn(row) };
    yield facts;
    const order = this.#readOrder;
    for (const read of order) {
      if (read === "history") {
        facts = { ...facts, ...historyOf(await this.#dispatch.events(row.key), this.project) };
      } else if (!row.isWhole) {
        const whole = await this.issue(row.key);
        facts = { ...facts, ...whole, claim: await this.#claimOn(whole) };
      } else continue;
      // It stays so only if the caller stops here.
      this.#readOrder = [read, ...order.filter((other) => other !== read)];
      yield facts;
      this.#readOrder = order;
    }
  }

  async closedSince(since: number, { records }: State): Promise<Closure[]> {
    const closures: Closure[] = [];
    for await (const { key } of this.#rows({
      status: "done",
      updated_since: new Date(since).toISOString(),
    })) {
      if (!records.has(key)) continue;
      const found = await this.#dispatch.issue(key);
      if ((parseTimestamp(found.closed_at) ?? 0) <= since) continue;
      const issue = rowOf(found);
      const merged = (issue.links ?? []).map(({ text }) => text);
      const reason = merged.length > 0 ? undefined : closingMessage(await this.#dispatch.events(key));
      closures.push({ issue, merged, reason });
    }
    return closures;
  }

  async comment(key: string, text: string): Promise<undefined> {
    await this.#dispatch.post(key, "comments", text, `admission-take-${key}`);
    return undefined;
  }

  async addLabel(key: string): Promise<void> {
    // The write replaces the whole set, so nothing may come between it and this read.
    const { labels } = await this.issue(key);
    if (!hasName(labels, this.label)) await this.#dispatch.setLabels(key, [...labels, this.label]);
  }

  setStatus({ key }: Issue, status: SettableStatus): Promise<ToolCall | undefined> {
    return this.#daemon.setStatus(key, status);
  }

  async findReportIssue(thorough: boolean): Promise<Issue | undefined> {
    const keys = await this.#dispatch.keysTitled(this.project, WORDING.reportTitle);
    const [oldest] = keys.sort((left, right) => left.localeCompare(right, "en", { numeric: true }));
    if (oldest !== undefined) return this.issue(oldest);
    // A search may not yet show an issue that was just created.
    for (const status of thorough ? ["icebox", "triage"] : []) {
      for await (const row of this.#rows({ status })) if (row.title === WORDING.reportTitle) return row;
    }
    return undefined;
  }

  async createReportIssue(description: string): Promise<Issue> {
    return rowOf(await this.#dispatch.create(this.project, WORDING.reportTitle, description));
  }

  async lastReportAt(key: string): Promise<number | undefined> {
    const events = await this.#dispatch.events(key);
    // Any session's message counts, as a controller may have written the report itself.
    const report = events.findLast(({ type, actor }) => type === "message.created" && actor?.kind !== "user");
    return parseTimestamp(report?.created_at);
  }

  async postReport(key: string, text: string, day: string): Promise<void> {
    await this.#dispatch.post(key, "messages", text, `admission-report-${key}-${day}`);
  }

  async *#rows(query: Query): AsyncGenerator<Row> {
    for await (const issue of this.#dispatch.issues({ project: this.project, ...query })) yield rowOf(issue);
  }

  async #handedOver(status: string): Promise<Row[]> {
    const rows: Row[] = [];
    for await (const row of this.#rows({ status, label: this.label })) {
      // A row may come without its labels, and the filter is then all that we have.
      if (row.labels.length === 0 || hasName(row.labels, this.label)) rows.push(row);
    }
    return rows;
  }

  async #claimOn({ claimant }: Row): Promise<Facts["claim"]> {
    if (claimant === undefined) return undefined;
    const holder = claimant.id;
    if (claimant.kind !== "session") return { holder, evidence: `${holder} has claimed it` };
    try {
      // A session that the last list lacked may have started since, so it is asked about once itself.
      if (!this.#isRunning.has(holder)) {
        const live = await this.#dispatch.liveSessions();
        this.#isRunning.set(holder, false);
        for (const session of live) this.#isRunning.set(session, true);
      }
    } catch (error) {
      return {
        holder,
        evidence: `session ${holder} has claimed it, and may be running: ${messageOf(error)}`,
      };
    }
    return this.#isRunning.get(holder)
      ? { holder, evidence: `running session ${holder} has claimed it` }
      : undefined;
  }
}
