import { progress } from "@watchbill/shared/cli";
import { codeOf, messageOf, UsageError, WatchbillError } from "@watchbill/shared/errors";
import { type Assessment, assess, type Skip, unreadable } from "./assess.ts";
import { Family } from "./family.ts";
import { type FailedTake, handOver } from "./hand-over.ts";
import type { Issue } from "./issue.ts";
import { keyIn } from "./open.ts";
import type { WalkOptions } from "./options.ts";
import { withPullStates } from "./pull-states.ts";
import { type Question, questionsAbout } from "./rules/judgement.ts";
import { type Rules, rulesFor } from "./rules/skip-table.ts";
import { type Slots, type State, slotsOf } from "./state.ts";
import { withProjectLock } from "./store.ts";
import { isServiceFault, type Tracker } from "./tracker.ts";

/** After this many service faults with no candidate between them, the service is taken to be down. */
const FAULTS_IN_AN_OUTAGE = 3;

export interface Candidate extends Pick<Issue, "key" | "title" | "priority" | "assignees"> {
  /** Empty when nothing is left to judge. */
  judge: Question[];
}

export interface Walk {
  project: string;
  /** As they were before any take. */
  slots: Slots;
  taken: Candidate[];
  candidates: Candidate[];
  skipped: Skip[];
  failed: FailedTake[];
  stopped: "no-slot" | "paused" | "scope-none" | "enough" | "exhausted" | "failed";
  error?: string;
  code?: string;
}

export function requireScope({ scope, take }: WalkOptions): void {
  if (take && !scope?.trim()) {
    throw new UsageError(
      "--take needs --scope, since a deployment may forbid taking anything",
      "Pass --scope all, none, label:NAME, or the operator's own words.",
    );
  }
}

export async function walk(tracker: Tracker, options: WalkOptions, now: number): Promise<Walk> {
  requireScope(options);
  const judgedOut = (options.skip ?? []).map((text) => keyIn(tracker, text));
  const run = async (): Promise<Walk> => {
    const state = await tracker.state();
    const walker = new Walker(tracker, state, options, rulesFor(tracker.label, state, options, now));
    return walker.run(judgedOut);
  };
  const walked = await (options.take ? withProjectLock(tracker.project, run) : run());
  return { ...walked, skipped: await withPullStates(tracker.github, walked.skipped) };
}

/** One pass down the `todo` list. */
class Walker {
  readonly #tracker: Tracker;
  readonly #options: WalkOptions;
  readonly #rules: Rules;
  readonly #family: Family;
  readonly #walk: Walk;
  #faults = 0;

  constructor(tracker: Tracker, state: State, options: WalkOptions, rules: Rules) {
    this.#tracker = tracker;
    this.#options = options;
    this.#rules = rules;
    this.#family = new Family(tracker);
    const found = { taken: [], candidates: [], skipped: [], failed: [] };
    this.#walk = { project: tracker.project, slots: slotsOf(state), ...found, stopped: "exhausted" };
  }

  async run(judgedOut: readonly string[]): Promise<Walk> {
    const result = this.#walk;
    const wanted = this.#options.limit ?? result.slots.free;
    if (this.#rules.scope.kind === "none") return { ...result, stopped: "scope-none" };
    if (wanted === 0) return { ...result, stopped: result.slots.paused ? "paused" : "no-slot" };
    try {
      for await (const issue of this.#tracker.todo()) {
        const { key } = issue;
        progress(`Reading ${key}`);
        if (!judgedOut.includes(key)) await this.#visit(issue);
        else result.skipped.push({ key, row: "judged", evidence: "the caller ruled it out", tell: false });
        const held = this.#options.take && this.#options.unattended ? 0 : result.candidates.length;
        if (result.taken.length + held >= wanted) return { ...result, stopped: "enough" };
      }
      return result;
    } catch (error) {
      // What was taken before the failure must still be reported.
      return { ...result, stopped: "failed", error: messageOf(error), code: codeOf(error) ?? "failed" };
    } finally {
      progress("");
    }
  }

  async #visit(issue: Issue): Promise<void> {
    const assessment = await this.#assess(issue);
    if (assessment === undefined) return;
    if ("skip" in assessment) {
      this.#walk.skipped.push(assessment.skip);
      return;
    }
    const { facts } = assessment;
    const { key, title, priority, assignees } = facts;
    const candidate = { key, title, priority, assignees, judge: questionsAbout(facts, this.#rules.scope) };
    if (!this.#options.take || candidate.judge.length > 0) {
      this.#walk.candidates.push(candidate);
      return;
    }
    const failure = await handOver(this.#tracker, facts, this.#options.designGate);
    if (failure === undefined) {
      this.#walk.taken.push(candidate);
      return;
    }
    this.#walk.failed.push(failure);
    // Its slot may be gone, and whatever refused this write would probably refuse the next.
    throw new WatchbillError(failure.code, `could not take ${key}: ${failure.error}`);
  }

  async #assess(issue: Issue): Promise<Assessment | undefined> {
    try {
      const assessment = await assess(this.#tracker, this.#family, issue, this.#rules);
      if ("facts" in assessment) this.#faults = 0;
      return assessment;
    } catch (error) {
      this.#walk.skipped.push(unreadable(issue.key, error));
      if (isServiceFault(error) && ++this.#faults >= FAULTS_IN_AN_OUTAGE) throw error;
      return undefined;
    }
  }
}
