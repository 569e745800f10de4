// Each call after a year of use, against the same call on a fleet root with no history.
import { rmSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { SECOND } from "@watchbill/shared/time";
import { Sandbox } from "@watchbill/testkit/sandbox";
import {
  againstNode,
  alternate,
  type Case,
  type Figure,
  median,
  timeAsync,
  timeCommand,
} from "../measure.ts";
import { askArguments, output, SESSION, showBrief, startSession, timeAsk } from "../questions.ts";
import { CLOSED, fillYear } from "../year.ts";

const ROUNDS = 15;
/** Files newer than this are not cached, and a year's files are older. */
const SETTLING_TIME = 2.5 * SECOND;

type Trial = (box: Sandbox) => number | Promise<number>;

const TOOL = { tool_name: "Bash", tool_input: { command: "ls" } };
const HOOKS = ["start", "prompt", "before-ask", "before-shell", "after-tool", "wake", "end"];

function hook(name: string): Trial {
  return (box) => {
    const input = JSON.stringify({ session_id: SESSION, cwd: box.project, prompt: "Go on", ...TOOL });
    return timeCommand(box, ["watchbill", "hook", name], { input, prints: /^/ });
  };
}

/** The hook files a prompt, finds that its client has gone, and takes the prompt back. */
function permissionHook(box: Sandbox): number {
  const gone = ["env", `CLAUDE_PID=${2 ** 22 + 1}`];
  const input = JSON.stringify({ session_id: SESSION, cwd: box.project, ...TOOL });
  return timeCommand(box, [...gone, "watchbill", "hook", "permission"], { input, prints: /^/ });
}

function briefAfterAnotherWriter(box: Sandbox): number {
  box.write({ "decisions/staged": "" }, box.fleet);
  rmSync(`${box.fleet}/decisions/staged`);
  return timeCommand(box, ["prepare-sitting", "brief"], { prints: /^# / });
}

/** Puts one question through its whole life, so that nothing stays open, and times each step. */
function lifeOfQuestion(box: Sandbox, asking: string, answering: string): Record<string, number> {
  const ask = timeAsk(box, asking);
  const command = answering === "watchbill" ? [answering] : [answering, "brief"];
  const brief = timeCommand(box, command, { prints: /^### /m });
  const [question] = showBrief(box);
  const answer = timeCommand(box, [answering, "answer", `${question?.number}=A`], { prints: /"applied"/ });
  const wait = timeCommand(box, [asking, "wait", `${question?.escalation_id}`], { prints: /"resolved"/ });
  return { ask, brief, answer, wait };
}

async function docketAnswer(box: Sandbox): Promise<Trial> {
  const [url] = await box.start("watchbill", ["docket"]).printed(/http\S+(?=\n)/);
  let revision = "";
  const showUntil = async (count: number): Promise<object[]> => {
    for (;;) {
      const snapshot = JSON.parse(await (await fetch(`${url}sitting?after=${revision}`)).text());
      revision = snapshot.revision;
      if (snapshot.sitting.questions.length === count) return snapshot.sitting.questions;
    }
  };
  return async () => {
    const { id } = JSON.parse(output(box, ["watchbill", ...askArguments()]));
    const { key, number, shown } = (await showUntil(1))[0] as Record<string, unknown>;
    const body = JSON.stringify({ key, number, shown, choice: { kind: "option", label: "A" }, text: "" });
    const elapsed = await timeAsync(async () => {
      const headers = { origin: new URL(url).origin };
      const reply = await (await fetch(`${url}answer`, { method: "POST", headers, body })).text();
      if (!JSON.parse(reply).applied) throw new Error(`the docket refused the answer: ${reply}`);
    });
    output(box, ["watchbill", "wait", id]);
    await showUntil(0);
    return elapsed;
  };
}

async function measureBoth(year: Sandbox, empty: Sandbox): Promise<Figure[]> {
  const figures: Figure[] = [];
  const add = (work: string, limit: number, [value, baselineValue]: [number, number]): void => {
    figures.push({
      work: `after a year: ${work}`,
      value,
      baseline: "day one",
      baselineValue,
      unit: "ms",
      limit,
    });
  };
  const compare = (old: Trial, fresh: Trial = old): Promise<[number, number]> =>
    alternate(
      () => old(year),
      () => fresh(empty),
      ROUNDS,
    );

  const history = (...words: string[]): number =>
    timeCommand(year, ["watchbill", "history", ...words], { prints: /migration 4242/ });
  figures.push(
    await againstNode(year, `history: searching ${CLOSED}`, 6, () => history("migration", "4242"), 11),
    await againstNode(year, `history: printing all ${CLOSED}`, undefined, history, 5),
  );
  for (const [asking, answering] of [
    ["watchbill", "watchbill"],
    ["escalation-queue", "prepare-sitting"],
  ] as const) {
    const rounds = Array.from({ length: ROUNDS + 1 }, () =>
      [year, empty].map((box) => lifeOfQuestion(box, asking, answering)),
    ).slice(1);
    const medians = (step: string): [number, number] => [
      median(rounds.map(([old]) => old?.[step] ?? Number.NaN)),
      median(rounds.map(([, fresh]) => fresh?.[step] ?? Number.NaN)),
    ];
    for (const step of ["brief", "answer"]) add(`${answering} ${step}`, 1.5, medians(step));
    for (const step of ["ask", "wait"]) add(`${asking} ${step}`, 1.3, medians(step));
  }
  add("the first brief after another program's decision", 1.5, await compare(briefAfterAnotherWriter));
  for (const name of HOOKS) add(`hook ${name}`, 1.3, await compare(hook(name)));
  add("hook permission", 1.3, await compare(permissionHook));
  add("an answer on the docket", 1.5, await compare(await docketAnswer(year), await docketAnswer(empty)));
  return figures;
}

export const measure: Case = async (year) => {
  const empty = new Sandbox();
  try {
    for (const box of [year, empty]) startSession(box);
    fillYear(year);
    await delay(SETTLING_TIME);
    return await measureBoth(year, empty);
  } finally {
    empty.dispose();
  }
};
