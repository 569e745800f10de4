import { DAY } from "@watchbill/shared/time";
import fc from "fast-check";
import { expect, test } from "vitest";
import { rank, weightsSchema } from "../src/rank.ts";
import { decision, FILED_AT, fleet } from "./fixtures.ts";

const FILED = Date.parse(FILED_AT);
const scoreOf = (fields, age = 0) =>
  rank([decision(fields)], weightsSchema.parse({}), FILED + age)[0]?.score ?? 0;

test.each([
  [{ severity: "urgent" }, 0, 6.5],
  [{ severity: "blocking" }, 3.5 * DAY, 3.375],
  [{ severity: "constructor" }, 30 * DAY, 2.25],
  [{ severity: "info", manual_boost: 99 }, -DAY, 5.75],
  [{ severity: "high" }, 0, 3.5],
  [{ severity: "medium" }, 0, 2],
  [{ severity: "low" }, 0, 1],
  [{ manual_boost: -5 }, 0, 0],
  [{ filed_at: "lately" }, DAY, 1.5],
])("%j at age %d has urgency %d", (fields, age, urgency) => {
  expect(scoreOf(fields, age)).toBeCloseTo(2 + urgency / (1 + urgency), 9);
});

test.each([
  [{ project_weights: { "Sh-op": 9, SHOP: 2 } }, 0, 3.5],
  [{ project_weights: { mill: 2 }, defaults: { project: 1 } }, 0, 2.5],
  [{ category_weights: { bug: 4 }, project_weights: null, defaults: null }, 0, 1.5],
  [{ age_curve: { saturation_seconds: 0 } }, 1, 2.25],
  [{ age_curve: { saturation_seconds: 0 } }, 0, 1.5],
])("the weights %j at age %d give urgency %d", (weights, age, urgency) => {
  const [{ score }] = rank([decision()], weightsSchema.parse(weights), FILED + age);
  expect(score).toBeCloseTo(2 + urgency / (1 + urgency), 9);
});

test("a score stays from 2 up to 3, and never falls with waiting", () => {
  fc.assert(
    fc.property(fc.string(), fc.integer(), fc.integer(), fc.nat(), (severity, manual_boost, age, wait) => {
      const score = scoreOf({ severity, manual_boost }, age);
      return score >= 2 && score < 3 && scoreOf({ severity, manual_boost }, age + wait) >= score;
    }),
  );
});

test("the list is ranked and filtered, and priorities.yaml reorders it", async () => {
  const { box, run, store } = fleet();
  store({ id: "b", severity: "info" });
  store({ id: "a", severity: "info" });
  store({ id: "c", severity: "critical", project: "mill" });
  store({ id: "0", severity: "urgent", state: "answered" });
  const ids = async (...args) => (await run("list-decisions", ...args)).json.map(({ id }) => id);
  expect(await ids()).toEqual(["c", "a", "b"]);
  expect(await ids("--all", "--project", "SHOP")).toEqual(["a", "b", "0"]);
  box.write({ "priorities.yaml": "\ufeffseverity_weights:\r\n  info: 9" }, box.fleet);
  expect(await ids()).toEqual(["a", "b", "c"]);
  box.write({ "priorities.yaml": "severity_weights: {info: lots}" }, box.fleet);
  const broken = await run("list-decisions");
  expect(broken.json[0].id).toBe("c");
  expect(broken.stderr).toMatch(/priorities\.yaml is ignored.*severity_weights\.info/);
});

test("a registry that cannot be read is a failure, not an empty list", async () => {
  const { box, run } = fleet();
  box.write({ decisions: "in the way" }, box.fleet);
  const result = await run("list-decisions");
  expect([result.exitCode, result.json.code]).toEqual([1, "unreadable"]);
});
