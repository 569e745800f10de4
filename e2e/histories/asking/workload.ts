// Agents ask, preparers reword and people answer. Each burst fights over one of a few questions.
import type { Setting, Workload } from "../history.ts";
import { wasKilled } from "../operation.ts";
import * as verbs from "./operations.ts";
import { AGENTS, type Agent, type AskingOperation, READERS, type Reader } from "./operations.ts";
import { Oracle, type Shown } from "./oracle.ts";

/** How often each is drawn. */
const WEIGHTS = {
  ask: 12,
  wait: 28,
  collect: 14,
  start: 1,
  withdraw: 2,
  amend: 5,
  prepare: 3,
  brief: 10,
  answer: 14,
  change: 6,
  apply: 2,
};
type Verb = keyof typeof WEIGHTS;
const DRAWS = Object.entries(WEIGHTS).flatMap(([verb, weight]) => Array<Verb>(weight).fill(verb as Verb));

const WIDTH = 4;
const IN_PLAY = 4;
const BURSTS_PER_SITTING = 40;

export function askingWorkload({ box, dice }: Setting): Workload<AskingOperation> & { oracle: Oracle } {
  const oracle = new Oracle();
  /** What each reader was last shown of each question. */
  const screens = new Map(READERS.map((reader) => [reader, new Map<string, Shown>()]));
  /** The questions that bursts choose from, oldest first. */
  const inPlay = new Set<string>();
  let asks = 0;
  let isLast = false;

  function ask(agent: Agent): AskingOperation {
    // Often in the words of an earlier ask, which may be another agent's.
    const question = `question-${dice.chance(0.5) ? asks : ++asks}`;
    oracle.willSend(agent, "ask", question);
    return verbs.ask(dice, agent, question);
  }

  function brief(reader: Reader): AskingOperation {
    return verbs.brief(reader, (items) => {
      for (const item of items) screens.get(reader)?.set(item.escalation_id, item);
      for (const item of items.slice(0, IN_PLAY - inPlay.size)) inPlay.add(item.escalation_id);
    });
  }

  /** `free` are the readers who have nothing to do in this burst yet: a person does one thing at a time. */
  function draw(id: string | undefined, free: Reader[], word: string): AskingOperation {
    const verb = dice.pick(DRAWS);
    const owner = oracle.ownerOf(id ?? "") as Agent | undefined;
    const agent = owner !== undefined && dice.chance(0.7) ? owner : dice.pick(AGENTS);
    if (id === undefined || (verb === "ask" && inPlay.size < IN_PLAY)) return ask(dice.pick(AGENTS));
    if (verb === "collect") return verbs.collect(agent);
    if (verb === "start") return verbs.startSession(box, dice.pick(["claude-1", "claude-2"]));
    if (verb === "amend") return verbs.amend(dice, id, word);
    if (verb === "apply") return verbs.apply();
    if (verb === "withdraw") {
      oracle.willSend(agent, "withdraw", id);
      return verbs.withdraw(dice, agent, id);
    }
    if (verb === "wait" || verb === "ask" || free.length === 0) return verbs.wait(dice, agent, id);

    const [reader] = free.splice(Math.floor(dice.roll() * free.length), 1) as [Reader];
    const saw = screens.get(reader)?.get(id);
    if (verb === "brief" || saw === undefined) return brief(reader);
    if (verb === "prepare") return verbs.prepare(box, dice, saw, word);
    const operation = verbs.answer(dice, reader, saw, `said-${word}`, verb === "change");
    oracle.willSay(operation.said);
    return operation;
  }

  return {
    oracle,
    refusals: [
      ...[
        "timed_out",
        "not_asker",
        "already_closed",
        "not_pending",
        "closed_elsewhere",
        "collected",
        "refused",
      ],
      ...["done", "changed"],
    ],

    nextBurst(index) {
      if ((index + 1) % BURSTS_PER_SITTING === 0) {
        // Numbers start again, and everyone knows it.
        for (const screen of screens.values()) screen.clear();
        return [verbs.newSitting()];
      }
      const id = dice.pick([...inPlay]);
      const free = [...READERS];
      return Array.from({ length: WIDTH }, (_, place) => draw(id, free, `b${index}p${place}`));
    },

    *lastBursts() {
      yield [verbs.apply()];
      isLast = true;
      yield AGENTS.map(verbs.collect);
    },

    check(events) {
      const observations = events.flatMap((event) =>
        (event.output === undefined ? [] : event.operation.observed(event.output)).map((observation) => ({
          ...observation,
          wasKilled: wasKilled(event),
        })),
      );
      for (const one of observations) {
        if (one.kind === "asked") inPlay.add(one.id);
        // Some stay a little longer, to meet late answers and changes.
        if (one.kind === "received" && dice.chance(0.7)) inPlay.delete(one.reply.id);
      }
      return oracle.judge(observations, isLast);
    },
  };
}
