import { setTimeout as delay } from "node:timers/promises";
import type { Roles } from "@watchbill/github/binding";
import type { GitHub, Query } from "@watchbill/github/client";
import { Repository } from "@watchbill/github/repository";
import { type Issue as GitHubIssue, isInsider, sameName } from "@watchbill/github/shapes";
import { warn } from "@watchbill/shared/cli";
import { UsageError, WatchbillError } from "@watchbill/shared/errors";
import { parseTimestamp, SECOND } from "@watchbill/shared/time";
import * as z from "zod/mini";
import { Family } from "../family.ts";
import { type Facts, type Issue, PRIORITIES, type SettableStatus } from "../issue.ts";
import type { TrackerOptions } from "../options.ts";
import { isReport } from "../report/compose.ts";
import { type State, supervised } from "../state.ts";
import { readStateFile } from "../store.ts";
import { type Closure, readFully, type Tracker, type Wording } from "../tracker.ts";
import { readDossier } from "./dossier.ts";
import { parseKey, splitKey } from "./keys.ts";
import { type LabelNames, withLabelFacts } from "./label-facts.ts";
import { oldestFirst } from "./merge.ts";
import { withNumbersIdentified } from "./numbered.ts";
import { priorityIn, rowOf, STOPPED, statusIn } from "./rows.ts";
import { allotSlots } from "./slots.ts";

const DESIGN_LABELS = ["needs-design", "needs-human"];
const LOOKS_FOR_A_NEW_LABEL = 10;

/** Plain GitHub Issues. With no daemon, the labels are the whole record of what runs. */
export class GitHubTracker implements Tracker {
  readonly project: string;
  readonly label: string;
  readonly wording: Wording = {
    workers: "The agents",
    assignFrom: "the sidebar (Assignees)",
    reportTitle: "Backlog daily report",
  };
  readonly github: GitHub;
  readonly #repo: Repository;
  readonly #options: TrackerOptions;
  readonly #names: LabelNames;
  #labels: string[] | undefined;

  constructor(repo: Repository, options: TrackerOptions, roles: Roles) {
    this.project = repo.name.toLowerCase();
    this.label = options.label?.trim() || "admitted";
    this.github = repo.github;
    this.#repo = repo;
    this.#options = options;
    this.#names = {
      handOver: this.label,
      ready: sameName(roles.autonomous, this.label) ? undefined : roles.autonomous,
      design: [...DESIGN_LABELS, ...(options.designLabel ?? []), roles.human],
    };
    // The list of issues would read it as two labels, and show nothing running.
    if (this.label.includes(",")) throw new UsageError("the hand-over label cannot have a comma in it");
  }

  keyOf(text: string): string | undefined {
    return parseKey(text, this.project);
  }

  async state(): Promise<State> {
    const { cap, stateFile } = this.#options;
    if (cap === undefined) {
      throw new UsageError(
        "GitHub Issues needs a cap on how many issues run at once",
        "Pass --cap N, or set ADMISSION_CAP.",
      );
    }
    const { records, ...supervision } = supervised(stateFile ? readStateFile(stateFile) : {});
    const live = (await this.#handedOver()).filter(({ status }) => !STOPPED.includes(status));
    const roots = await new Family(this).outside(
      live.map(({ key }) => key),
      live,
    );
    return {
      cap,
      ...(await allotSlots(this.#repo, this.label, roots, cap)),
      pending: [],
      records: new Map(Array.from(records, ([key, record]) => [this.keyOf(key) ?? key, record])),
      ...supervision,
    };
  }

  async *todo(): AsyncGenerator<Issue> {
    const ready = (await this.#knownLabels()).filter(
      (label) => statusIn(label) === "todo" || sameName(this.#names.ready, label),
    );
    if (ready.length === 0) warn(`${this.project} has no status:todo label, so no issue is ready`);
    const seen = new Set<string>();
    for (const priority of PRIORITIES) {
      const ranks = (await this.#knownLabels()).filter((label) => priorityIn(label) === priority);
      const filters =
        priority === null ? ready : ready.flatMap((todo) => ranks.map((rank) => `${todo},${rank}`));
      for await (const issue of oldestFirst(filters.map((labels) => this.#issues({ labels })))) {
        const row = rowOf(this.project, issue);
        if (row.priority !== priority || seen.has(row.key)) continue;
        seen.add(row.key);
        yield row;
      }
    }
  }

  async handedOverInTriage(): Promise<Issue[]> {
    return (await this.#handedOver()).filter(({ status }) => status === "triage");
  }

  async issue(key: string): Promise<Issue> {
    const { repo, number } = splitKey(key);
    const issue = await new Repository(this.github, repo).issue(number);
    if (issue.pull_request) throw new WatchbillError("not_an_issue", `${key} is a pull request`);
    return rowOf(repo, issue);
  }

  async *readings(issue: Issue, withNumbers?: boolean): AsyncGenerator<Facts> {
    yield withLabelFacts(issue, this.#names);
    const facts = withLabelFacts(
      await readDossier(this.#repo, issue, this.#names, this.wording),
      this.#names,
    );
    yield facts;
    if (withNumbers) yield await withNumbersIdentified(this.#repo, facts);
  }

  async closedSince(since: number): Promise<Closure[]> {
    const closures: Closure[] = [];
    const query = { state: "closed", labels: this.label, since: new Date(since).toISOString() };
    for await (const closed of this.#issues(query)) {
      if ((parseTimestamp(closed.closed_at) ?? 0) <= since) continue;
      const issue = rowOf(this.project, closed);
      const { links = [] } = await readFully(this, issue);
      const merged = new Set(links.filter(({ state }) => state === "merged").map(({ text }) => text));
      const reason = closed.state_reason ? `closed as ${closed.state_reason.replace("_", " ")}` : undefined;
      closures.push({ issue, merged: [...merged], reason });
    }
    return closures;
  }

  async comment(key: string, text: string): Promise<() => Promise<unknown>> {
    const { id } = await this.#repo.addComment(splitKey(key).number, text);
    return () => this.github.send(z.unknown(), "DELETE", `${this.#repo.path}/issues/comments/${id}`);
  }

  async addLabel(key: string): Promise<void> {
    await this.github.send(z.unknown(), "POST", this.#labelsPath(key), { labels: [this.label] });
  }

  /** The next run counts slots from the list, which can lag behind a write. */
  async untilCounted(key: string): Promise<void> {
    for (let look = 0; look < LOOKS_FOR_A_NEW_LABEL; look++) {
      const listed = await this.#handedOver().catch(() => undefined);
      if (listed === undefined || listed.some((issue) => issue.key === key)) return;
      await delay(SECOND / 2);
    }
    warn(`GitHub does not list ${key} as ${this.label} yet, so a run that starts now may miscount the slots`);
  }

  async setStatus({ key, labels, status: was }: Issue, status: SettableStatus): Promise<undefined> {
    if (was === "done") throw new WatchbillError("closed", `${key} is closed`, { hint: "Reopen it first." });
    // Adding comes first, so that the issue is never without a status.
    if (!labels.some((label) => statusIn(label) === status)) {
      await this.github.send(z.unknown(), "POST", this.#labelsPath(key), {
        labels: [await this.#labelFor(status)],
      });
    }
    for (const old of labels.filter((label) => (statusIn(label) ?? status) !== status)) {
      await this.github.send(z.unknown(), "DELETE", `${this.#labelsPath(key)}/${encodeURIComponent(old)}`);
    }
    return undefined;
  }

  async findReportIssue(thorough: boolean): Promise<Issue | undefined> {
    const { reportTitle } = this.wording;
    // The search finds one that has been moved, but may not yet show one that was just created.
    const lists = [
      this.#issues({ labels: await this.#labelFor("icebox") }),
      this.#repo.issuesTitled(reportTitle),
    ];
    for (const list of thorough ? [...lists, this.#issues({})] : lists) {
      for await (const issue of list) {
        if (issue.title === reportTitle && isInsider(await this.#repo.withAccess(issue)))
          return rowOf(this.project, issue);
      }
    }
    return undefined;
  }

  async createReportIssue(body: string): Promise<Issue> {
    const labels = [await this.#labelFor("icebox")];
    return rowOf(
      this.project,
      await this.#repo.createIssue({ title: this.wording.reportTitle, body, labels }),
    );
  }

  async lastReportAt(key: string): Promise<number | undefined> {
    const comments = await this.#repo.comments(splitKey(key).number);
    return parseTimestamp(
      comments.findLast((comment) => isInsider(comment) && isReport(comment.body))?.created_at,
    );
  }

  async postReport(key: string, text: string): Promise<void> {
    await this.comment(key, text);
  }

  /** Oldest first, without the pull requests that GitHub lists among them. */
  async *#issues(query: Query): AsyncGenerator<GitHubIssue> {
    for await (const issue of this.#repo.issues(query)) if (!issue.pull_request) yield issue;
  }

  async #handedOver(): Promise<Issue[]> {
    const rows: Issue[] = [];
    for await (const issue of this.#issues({ labels: this.label })) rows.push(rowOf(this.project, issue));
    return rows;
  }

  async #knownLabels(): Promise<string[]> {
    this.#labels ??= await this.#repo.labels();
    return this.#labels;
  }

  /** However this repository spells it. */
  async #labelFor(status: string): Promise<string> {
    return (await this.#knownLabels()).find((label) => statusIn(label) === status) ?? `status:${status}`;
  }

  #labelsPath(key: string): string {
    return `${this.#repo.path}/issues/${splitKey(key).number}/labels`;
  }
}
