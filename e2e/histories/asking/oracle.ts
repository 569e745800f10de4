// Judges the promise from outside. It knows what each agent and person sent and what each was told, and
// reads nothing that the product stores. Its work for one observation does not grow with the history.
import type { Violation } from "../history.ts";

/** An item of a brief. */
export interface Shown {
  number: number;
  key: string[];
  escalation_id: string;
  question: string;
  detail: string;
  options: { label: string; text: string }[];
}

/** An answer as a person gave it, with what their last brief showed under its number. */
export interface Said {
  word: string;
  saw: Shown;
  resolution: string;
  status: string;
  isChange: boolean;
}

export interface Reply {
  id: string;
  status: string;
  question: string;
  resolution: string;
  notice?: string;
  /** The asker's own words. Only the commands give them. */
  summary?: string;
}

export type Observation =
  | { kind: "asked"; agent: string; id: string }
  | { kind: "amended"; id: string; text: string }
  | { kind: "withdrew"; agent: string; id: string }
  | { kind: "turned down"; word: string }
  | { kind: "applied"; id: string; resolution: string }
  | { kind: "received"; agent: string; reply: Reply }
  /** It asked for one answer, or without an id for all of its own. */
  | { kind: "looked"; agent: string; id?: string };

export const INVARIANTS = {
  given: "an agent receives only an answer that a person gave",
  own: "an agent receives only an answer to its own question",
  wording: "an agent receives only an answer in a wording that the person saw",
  offered: "an answer is offered until it is collected",
  once: "an answer is collected once, and then stands",
} as const;

interface Question {
  /** Unknown until someone is told that it is theirs, if its ask was killed. */
  owner?: string;
  amendments: string[];
  /** The burst in which each answer was first reported as applied, by its word. */
  applied: Map<string, number>;
  /** The word that reached an agent which then ran to its end. */
  collected?: string;
  isWithdrawn?: true;
  wasReceived?: true;
}

// Within a burst nothing is known of the order, so what people did is taken in before what agents got.
const ORDER = ["asked", "amended", "withdrew", "turned down", "applied", "received", "looked"];
const wordIn = (resolution: string): string => /said-\w+/.exec(resolution)?.[0] ?? "";

export class Oracle {
  /** How often each kind of observation was made, to show that a history was not idle. */
  readonly counts: Record<string, number> = {};
  /** Answers that people were told had gone through and that no agent has had, with the burst. */
  readonly due: Map<string, number> = new Map();
  readonly #questions = new Map<string, Question>();
  readonly #said = new Map<string, Said>();
  readonly #sent = new Set<string>();
  #burst = 0;
  #found: Violation[] = [];

  /** Called before an operation runs, since one that is killed may still take effect. */
  willSay(said: Said): void {
    this.#said.set(said.word, said);
  }

  willSend(agent: string, verb: "ask" | "withdraw", subject: string): void {
    this.#sent.add(`${agent} ${verb} ${subject}`);
  }

  ownerOf(id: string): string | undefined {
    return this.#questions.get(id)?.owner;
  }

  /** Takes in one burst. With `isLast`, every agent has looked for all of its answers in it. */
  judge(observations: readonly (Observation & { wasKilled: boolean })[], isLast: boolean): Violation[] {
    this.#burst++;
    this.#found = [];
    for (const one of observations.toSorted((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind))) {
      this.#count(one.kind);
      if (one.kind === "asked") this.#claim(one.id, one.agent);
      if (one.kind === "amended") this.#question(one.id).amendments.push(one.text);
      if (one.kind === "withdrew") this.#withdrew(one.id, one.agent);
      if (one.kind === "turned down") this.#said.delete(one.word);
      if (one.kind === "applied") this.#applied(one.id, wordIn(one.resolution));
      if (one.kind === "received") this.#received(one.agent, one.reply, one.wasKilled);
      if (one.kind === "looked") this.#looked(one.agent, one.id);
    }
    for (const id of isLast ? this.due.keys() : []) this.#breach("offered", `nobody was given ${id}`);
    return this.#found;
  }

  #claim(id: string, agent: string): void {
    const question = this.#question(id);
    question.owner ??= agent;
    if (question.owner !== agent) this.#breach("own", `${id} is ${question.owner}'s, and went to ${agent}`);
  }

  #withdrew(id: string, agent: string): void {
    const question = this.#question(id);
    this.#claim(id, agent);
    question.isWithdrawn = true;
    if (question.applied.size > 0) this.#breach("offered", `${id} was withdrawn over its answer`);
  }

  #applied(id: string, word: string): void {
    const question = this.#question(id);
    if (question.isWithdrawn) this.#breach("offered", `${id} took ${word}, though it was withdrawn`);
    if (question.applied.has(word)) return;
    if ((question.collected ?? word) !== word)
      this.#breach("once", `${id} took ${word} after ${question.collected} was collected`);
    const isChange = (one: string): boolean => this.#said.get(one)?.isChange === true;
    if (!isChange(word) && ![...question.applied.keys()].every(isChange))
      this.#breach("once", `${id} took a second answer, ${word}`);
    if (question.applied.size > 0) this.#count("changed");
    question.applied.set(word, this.#burst);
    if (!question.wasReceived && !this.due.has(id)) this.due.set(id, this.#burst);
  }

  #received(agent: string, reply: Reply, wasKilled: boolean): void {
    const { id, notice = "", summary, resolution, status } = reply;
    const question = this.#question(id);
    if (notice.startsWith("Someone else asked")) {
      if (question.owner === agent) this.#breach("offered", `${agent} was told that its ${id} is another's`);
      return;
    }
    this.#claim(id, agent);
    if (summary !== undefined && !this.#sent.has(`${agent} ask ${summary}`))
      this.#breach("own", `${agent} never asked ${id}`);
    const word = wordIn(resolution);
    if (word === "" && status === "dismissed" && this.#sent.has(`${agent} withdraw ${id}`)) {
      this.#withdrew(id, agent);
      return;
    }
    this.#checkAnswer(reply, word, question);
    this.due.delete(id);
    question.wasReceived = true;
    // One that is killed may have printed the answer without marking it.
    if (wasKilled || notice !== "") return;
    if (question.collected !== undefined && (question.collected !== word || status === "resolved")) {
      this.#breach("once", `${agent} got ${word} for ${id} as new, after ${question.collected}`);
    }
    const since = question.applied.get(word) ?? Number.POSITIVE_INFINITY;
    if ([...question.applied.values()].some((burst) => burst > since))
      this.#breach("given", `${word} had been replaced on ${id}`);
    question.collected = word;
  }

  #checkAnswer({ id, question, resolution, status }: Reply, word: string, { amendments }: Question): void {
    const said = this.#said.get(word);
    if (said?.saw.escalation_id !== id || said.status !== status) {
      this.#breach("given", `nobody was told that ${id} is ${status} with ${JSON.stringify(resolution)}`);
      return;
    }
    const { saw } = said;
    const unseen = amendments.filter((text) => !saw.detail.includes(text));
    if (unseen.length > 0) this.#breach("wording", `${word} answers ${id} without having seen ${unseen}`);
    if (saw.question !== question || said.resolution !== resolution) {
      const [meant, got] = [
        [saw.question, said.resolution],
        [question, resolution],
      ].map((pair) => JSON.stringify(pair));
      this.#breach("wording", `the person meant ${meant} for ${id}, and the agent got ${got}`);
    }
  }

  #looked(agent: string, only: string | undefined): void {
    for (const id of only === undefined ? this.due.keys() : [only]) {
      const wasDue = (this.due.get(id) ?? this.#burst) < this.#burst;
      if (wasDue && this.ownerOf(id) === agent)
        this.#breach("offered", `${agent} looked, and did not get ${id}`);
    }
  }

  #question(id: string): Question {
    const question = this.#questions.get(id) ?? { amendments: [], applied: new Map() };
    this.#questions.set(id, question);
    return question;
  }

  #count(kind: string): void {
    this.counts[kind] = (this.counts[kind] ?? 0) + 1;
  }

  #breach(invariant: keyof typeof INVARIANTS, detail: string): void {
    this.#found.push({ invariant: INVARIANTS[invariant], detail });
  }
}
