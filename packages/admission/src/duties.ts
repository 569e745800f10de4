import { hasName } from "@watchbill/github/shapes";
import { messageOf } from "@watchbill/shared/errors";
import { Family } from "./family.ts";
import { type Issue, isParked } from "./issue.ts";
import type { DesignGate } from "./options.ts";
import { assigneeSentence } from "./rules/announcement.ts";
import { architectTopic, type State } from "./state.ts";
import { readFully, type Tracker } from "./tracker.ts";

export type Action =
  | "none"
  | "walk"
  | "triage"
  | "ask-operator"
  | "judge-escalation"
  | "readmit-or-park"
  | "tell-architect"
  | "answer"
  | "answer-first"
  | "judge"
  | "unreadable";

/** What the controller should do now, and why. */
export interface Ruling {
  action: Action;
  reason: string;
  key?: string;
  title?: string;
  /** The tree that the issue belongs to, and where its architect listens. */
  root?: string;
  topic?: string;
  /** A line to end the reply with, by which a repeat of the wake is known to be answered. */
  receipt?: string;
  /** For a triage note. */
  children?: number;
  assignee_sentence?: string;
}

export const nothing = (reason: string): Ruling => ({ action: "none", reason });

/** The checks behind both `start` and `route`. They go by the state and the tracker, and only read. */
export class Duties {
  readonly #tracker: Tracker;
  readonly #state: State;
  readonly #family: Family;
  readonly #gate: DesignGate | undefined;

  constructor(tracker: Tracker, state: State, gate?: DesignGate) {
    this.#tracker = tracker;
    this.#state = state;
    this.#family = new Family(tracker);
    this.#gate = gate;
  }

  triage(key: string): Promise<Ruling> {
    const { label, wording } = this.#tracker;
    return this.#about(key, async (issue) => {
      if (issue.status !== "triage") return nothing(`its status is ${issue.status}, not triage`);
      if (!hasName(issue.labels, label)) return nothing(`it does not carry the ${label} label`);
      const root = await this.#treeAbove(issue);
      if (root !== undefined) return nothing(`it belongs to the live tree of ${root}`);
      if (this.#state.records.has(key) || (await readFully(this.#tracker, issue)).announced) {
        return { action: "ask-operator", reason: "a person pulled it back to triage after it was admitted" };
      }
      return {
        action: "triage",
        reason: "it was handed over, and waits to be admitted or parked",
        children: issue.children,
        assignee_sentence: assigneeSentence(issue, wording, this.#gate),
      };
    });
  }

  async hold(key: string): Promise<Ruling> {
    const record = this.#state.records.get(key);
    if (record?.phase !== "held") return { key, ...nothing("it is not held") };
    if (record.holdReason !== "escalated")
      return { key, ...nothing("its architect has not escalated the hold") };
    return this.#about(key, async (issue) => {
      if (hasStopped(issue)) return nothing(`its status is already ${issue.status}`);
      return {
        action: "judge-escalation",
        reason: "its architect escalated a hold",
        ...(await this.#tree(issue)),
      };
    });
  }

  async failedArchitect(key: string): Promise<Ruling> {
    const record = this.#state.records.get(key);
    if (record?.architect?.state !== "failed") return { key, ...nothing("its architect has not failed") };
    if (record.phase === "done") return { key, ...nothing("its tree is already parked") };
    return this.#about(key, async (issue) => {
      if (hasStopped(issue)) return nothing(`its status is already ${issue.status}`);
      const root = await this.#treeAbove(issue);
      if (root !== undefined) return nothing(`it belongs to the live tree of ${root}`);
      return { action: "readmit-or-park", reason: `its architect failed in phase ${record.phase}` };
    });
  }

  escalation(key: string, id?: string): Promise<Ruling> {
    return this.#about(key, async (issue) => {
      const tree = await this.#tree(issue);
      if (hasStopped(issue)) return nothing(`its status is already ${issue.status}`);
      if (tree.root === undefined) return nothing("it is in no live tree");
      return this.#unlessAnswered(issue, id, {
        action: "judge-escalation",
        reason: "an architect asks for a decision",
        ...tree,
      });
    });
  }

  /** It is never sent again, so it is answered even if it is on a pull request, or its issue is unreadable. */
  async mention(key: string, id?: string): Promise<Ruling> {
    const ruling = await this.#about(key, async (issue) =>
      this.#unlessAnswered(issue, id, { ...MENTION, ...(await this.#tree(issue)) }),
    );
    if (ruling.action !== "unreadable") return ruling;
    return { key, action: "answer", reason: `answer it; its architect is not known: ${ruling.reason}` };
  }

  /** An architect whose claim was refused waits, and nothing tells it when the holder lets go. */
  async lapsedClaims(): Promise<Ruling[]> {
    const rulings: Ruling[] = [];
    for (const key of new Set([...this.#state.active, ...this.#state.trees])) {
      const topic = architectTopic(this.#state, key);
      if (this.#state.records.get(key)?.phase !== "admitted" || topic === undefined) continue;
      const ruling = await this.#about(key, async (issue) => {
        const { claim } = await readFully(this.#tracker, issue);
        if (claim !== undefined) return nothing(claim.evidence);
        return { action: "tell-architect", reason: "nobody holds its claim, so it can claim again", topic };
      });
      if (ruling.action !== "none") rulings.push(ruling);
    }
    return rulings;
  }

  /** With no id, a repeat cannot be told from a new request, and silence would be the worse mistake. */
  async #unlessAnswered(issue: Issue, id: string | undefined, ruling: Ruling): Promise<Ruling> {
    if (id === undefined) return ruling;
    const receipt = `<!-- answered: ${encodeURIComponent(id)} -->`;
    const { remarks = [] } = await readFully(this.#tracker, issue);
    const reply = remarks.find(({ text, outsider }) => !outsider && text.includes(receipt));
    return reply ? nothing(`${reply.author} answered it on ${reply.at}`) : { ...ruling, receipt };
  }

  async #about(key: string, rule: (issue: Issue) => Promise<Ruling>): Promise<Ruling> {
    try {
      const issue = await this.#tracker.issue(key);
      return { key, title: issue.title, ...(await rule(issue)) };
    } catch (error) {
      return { key, action: "unreadable", reason: messageOf(error) };
    }
  }

  async #treeAbove(issue: Issue): Promise<string | undefined> {
    const { records, trees } = this.#state;
    const recorded = records.get(issue.key)?.tree;
    if (trees.includes(issue.key)) return undefined;
    return recorded && trees.includes(recorded) ? recorded : this.#family.treeAbove(issue, trees);
  }

  async #tree(issue: Issue): Promise<Pick<Ruling, "root" | "topic">> {
    const root = this.#state.trees.includes(issue.key) ? issue.key : await this.#treeAbove(issue);
    return { root, topic: root && architectTopic(this.#state, root) };
  }
}

export const MENTION: Ruling = { action: "answer", reason: "answer it, or pass it to the owning architect" };

/** The tracker shows a park before the daemon does. */
function hasStopped(issue: Issue): boolean {
  return isParked(issue) || issue.status === "done";
}
