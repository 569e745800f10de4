import { formatDate } from "@watchbill/shared/time";
import { needs, Sandbox } from "@watchbill/testkit";
import { ntfyStandIn } from "@watchbill/testkit/ntfy";
import fc from "fast-check";
import { afterAll, test } from "vitest";
import { commandOf } from "./scenario.ts";
import { SCENARIOS } from "./scenarios/index.ts";
import { describeStep, FAULTS } from "./trace.ts";
import { Walk } from "./walk.ts";

/** `npm run crash` strikes every step with every fault. Otherwise each scenario gets a seeded few. */
const IS_FULL = process.env.WATCHBILL_CRASH_WALK === "full";
const FEW = 2;
const TIMEOUT = IS_FULL ? 3_600_000 : undefined;

const totals = { scenarios: 0, steps: 0, faults: 0 };

function chooseFaults(steps, scenario) {
  const all = steps.flatMap((step, index) => Object.keys(FAULTS).map((fault) => ({ step, index, fault })));
  if (IS_FULL) return all;
  const seed = fc.readConfigureGlobal().seed * 1000 + SCENARIOS.indexOf(scenario);
  const few = fc.noBias(fc.shuffledSubarray(all, { minLength: FEW, maxLength: FEW }));
  return fc.sample(few, { seed, numRuns: 1 })[0];
}

async function walkThrough(scenario, { expect, onTestFinished }) {
  const box = new Sandbox();
  onTestFinished(() => box.dispose());
  if (scenario.pushes) box.env.TOPIC = (await ntfyStandIn()).url;
  const walk = await Walk.begin(box, scenario);
  expect(walk.checkUndisturbed()).toEqual([]);

  const problems = [];
  const faults = chooseFaults(walk.steps, scenario);
  for (const { step, index, fault } of faults) {
    const found = await walk.checkFault(index, fault);
    problems.push(
      ...found.map((problem) => `${fault} at step ${index + 1}, ${describeStep(step)}: ${problem}`),
    );
  }
  expect(problems).toEqual([]);
  totals.scenarios++;
  totals.steps += walk.steps.length;
  totals.faults += faults.length;
}

/** Faults are aimed by path, and archive folders are named for the day, so a walk cannot span midnight. */
async function walkWithinADay(scenario, context) {
  const day = formatDate(Date.now());
  try {
    await walkThrough(scenario, context);
  } catch (error) {
    if (formatDate(Date.now()) === day) throw error;
    await walkThrough(scenario, context);
  }
}

needs("strace", "a fault at any step", () => {
  // A push server shares this process, and its replies would be late if other walks kept that busy.
  for (const scenario of SCENARIOS.toSorted(
    (left, right) => Number(!!left.pushes) - Number(!!right.pushes),
  )) {
    const title = `${commandOf(scenario).argv[0]}: ${scenario.title}`;
    (scenario.pushes ? test : test.concurrent)(
      title,
      (context) => walkWithinADay(scenario, context),
      TIMEOUT,
    );
  }

  afterAll(() => {
    const { scenarios, steps, faults } = totals;
    if (IS_FULL) process.stdout.write(`${scenarios} scenarios, ${steps} steps, ${faults} faults struck\n`);
  });
});
