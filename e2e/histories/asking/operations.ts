// What agents and people do to questions, and how the output of each call is read.
import { preparation, type Sandbox } from "@watchbill/testkit";
import type { Dice } from "../dice.ts";
import { command, type Json, type Operation } from "../operation.ts";
import type { Observation, Reply, Said, Shown } from "./oracle.ts";

export interface AskingOperation extends Operation {
  observed: (output: Json) => Observation[];
}

/** All of them work in one worktree. */
export const AGENTS = ["claude-1", "claude-2", "codex-1", "script"] as const;
export type Agent = (typeof AGENTS)[number];

/** Two people who each read and answer through a session of their own, and one who uses a shell. */
export const READERS = ["claude-alice", "claude-bob", "script"] as const;
export type Reader = (typeof READERS)[number];

function shellOf(who: Agent | Reader): NodeJS.ProcessEnv {
  if (who === "script") return {};
  return who.startsWith("codex")
    ? { CODEX_THREAD_ID: who }
    : { CLAUDE_CODE_SESSION_ID: who, CLAUDE_PID: `${process.pid}` };
}

/** The same request as a command or as an MCP call, with the caller named as its client does it. */
function call(dice: Dice, agent: Agent, line: string, name: string, args: object): Omit<Operation, "steps"> {
  if (dice.chance(0.5)) return { argv: command(`escalation-queue ${line}`), env: shellOf(agent) };
  const caller = agent.startsWith("claude") ? { session_id: agent } : undefined;
  const _meta = agent.startsWith("codex") ? { threadId: agent } : undefined;
  return {
    argv: ["escalation-queue", "mcp", "--worker"],
    tool: { name, arguments: { ...args, caller }, _meta },
  };
}

function received(agent: Agent, replies: Reply[]): Observation[] {
  return replies.flatMap((reply) => (reply.status === "pending" ? [] : { kind: "received", agent, reply }));
}

function settled({ results = [] }: Json): Observation[] {
  return results.flatMap(({ id, status, message }: Json) =>
    status.endsWith("applied") ? { kind: "applied", id, resolution: message } : [],
  );
}

export function ask(dice: Dice, agent: Agent, question: string): AskingOperation {
  const options = [`keep-${question}`, `drop-${question}`];
  const line = `ask ${question} --option ${options[0]} --option ${options[1]}`;
  return {
    ...call(dice, agent, line, "ask_human", { question, options }),
    steps: 14,
    observed: (output) =>
      output.id ? [{ kind: "asked", agent, id: output.id }, ...received(agent, [output])] : [],
  };
}

/** Mostly it only looks. Sometimes it blocks for long enough that an answer can wake it. */
export function wait(dice: Dice, agent: Agent, id: string): AskingOperation {
  const seconds = dice.chance(0.15) ? 0.05 : 0;
  const args = { escalation_id: id, timeout_seconds: seconds };
  return {
    ...call(dice, agent, `wait ${id} --timeout ${seconds}`, "wait_for_answer", args),
    steps: 6,
    observed: (output) =>
      output.status ? [...received(agent, [output]), { kind: "looked", agent, id }] : [],
  };
}

export function withdraw(dice: Dice, agent: Agent, id: string): AskingOperation {
  return {
    ...call(dice, agent, `withdraw ${id}`, "withdraw_question", { escalation_id: id }),
    steps: 10,
    observed: ({ withdrawn }) => (withdrawn ? [{ kind: "withdrew", agent, id }] : []),
  };
}

export function collect(agent: Agent): AskingOperation {
  return {
    argv: command("escalation-queue answers"),
    env: shellOf(agent),
    steps: 6,
    observed: (replies) => (replies.error ? [] : [...received(agent, replies), { kind: "looked", agent }]),
  };
}

/** It hands over only as many answers as fit, so it does not count as a look. */
export function startSession(box: Sandbox, agent: Agent): AskingOperation {
  return {
    argv: command("escalation-queue start-hook"),
    env: shellOf(agent),
    input: JSON.stringify({ session_id: agent, cwd: box.project }),
    alone: true,
    steps: 6,
    observed: (replies) => (replies.error ? [] : received(agent, replies)),
  };
}

/** It changes the question, the detail alone, or the options alone. */
export function amend(dice: Dice, id: string, word: string): AskingOperation {
  const text = `amended-${word}.`;
  return {
    argv: command(
      `escalation-queue amend ${id} ${dice.pick(["--summary", "--detail", "--options"])} ${text}`,
    ),
    steps: 5,
    observed: ({ amendment_recorded }) => (amendment_recorded ? [{ kind: "amended", id, text }] : []),
  };
}

/** It gives the labels new meanings, and may leave the question as it is. */
export function prepare(box: Sandbox, dice: Dice, { key, question }: Shown, word: string): AskingOperation {
  const prepared = preparation(key, {
    question: dice.pick([question, `prepared-${word}`]),
    options: ["A", "B"].map((label) => ({ label, text: `${label}-of-${word}`, ramification: "None" })),
    prepared_at: new Date().toISOString(),
  });
  box.write({ [`${word}.json`]: prepared }, box.home);
  return {
    argv: command(`prepare-sitting record --from ${box.home}/${word}.json`),
    steps: 5,
    observed: () => [],
  };
}

export function brief(reader: Reader, read: (items: Shown[]) => void): AskingOperation {
  return {
    argv: command("prepare-sitting brief"),
    env: shellOf(reader),
    steps: 5,
    observed: ({ live = [], report_only = [] }) => {
      read([...live, ...report_only]);
      return [];
    },
  };
}

/** `word` is in no other answer, so wherever it turns up, this is where it came from. */
export function answer(
  dice: Dice,
  reader: Reader,
  saw: Shown,
  word: string,
  isChange: boolean,
): AskingOperation & { said: Said } {
  const label = dice.pick(["A", "B", "A", "B", "", "dismiss"]);
  const option = saw.options.find((one) => one.label === label);
  const resolution = option
    ? `${label}: ${option.text}\n\nNote: ${word}`
    : label
      ? `Dismissed: ${word}`
      : word;
  const status = label === "dismiss" ? "dismissed" : "resolved";
  return {
    argv: command(`prepare-sitting answer ${isChange ? "--change " : ""}${saw.number}=${label}:${word}`),
    env: shellOf(reader),
    steps: 24,
    said: { word, saw, resolution, status, isChange },
    observed: (output) => {
      const isTurnedDown = ["ask_back", "refused", "closed_elsewhere"].includes(output.results?.[0].status);
      return isTurnedDown ? [{ kind: "turned down", word }] : settled(output);
    },
  };
}

export function apply(): AskingOperation {
  return { argv: command("prepare-sitting apply"), steps: 12, observed: settled };
}

export function newSitting(): AskingOperation {
  return { argv: command("prepare-sitting new-sitting"), steps: 5, observed: () => [] };
}
