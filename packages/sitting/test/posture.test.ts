import { readdirSync } from "node:fs";
import { HOUR } from "@watchbill/shared/time";
import { run } from "@watchbill/watch-shift/commands/posture";
import { absenceAt, returnAt } from "@watchbill/watch-shift/memory/posture";
import fc from "fast-check";
import { expect, test } from "vitest";
import { desk, MAIN } from "./fixtures.ts";

const MORNING = Date.parse("2026-03-02T08:00:00Z");
const at = async (hours, flags = {}) => (await run({ now: MORNING + hours * HOUR, ...flags })).output.value;

test("four hours of silence mean away, and the next turn is a return, once", async () => {
  desk();
  expect(await at(0)).toMatchObject({ posture: "attended", last_human_turn: null });
  expect(await at(0, { humanTurn: true })).toMatchObject({ brief_due: false });
  expect(await at(3.99)).toMatchObject({ posture: "attended", away_since: null });
  const absence = { away_since: "2026-03-02T12:00:00+00:00", away_reason: "silence" };
  expect(await at(4)).toMatchObject({ posture: "away", ...absence, brief_due: false });
  expect(await at(9, { away: true })).toMatchObject(absence);
  expect(await at(10, { humanTurn: true })).toMatchObject({
    posture: "attended",
    brief_due: true,
    returned_from: absence,
  });
  expect(await at(10, { humanTurn: true })).toMatchObject({ brief_due: false, returned_from: null });
});

test("two hours of silence call for a brief without any absence", async () => {
  desk();
  await at(0, { humanTurn: true });
  expect(await at(1.9, { humanTurn: true })).toMatchObject({ brief_due: false });
  expect(await at(3.9, { humanTurn: true })).toMatchObject({
    brief_due: true,
    returned_from: { away_since: null },
  });
});

test("an announcement holds from the same second as its turn until the next turn", async () => {
  desk();
  const absence = { away_since: "2026-03-02T08:00:00+00:00", away_reason: "announced" };
  expect(await at(0, { humanTurn: true, away: true })).toMatchObject({ posture: "away", ...absence });
  expect(await at(6, { away: true })).toMatchObject(absence);
  expect(await at(0, { humanTurn: true })).toMatchObject({ posture: "attended", returned_from: absence });
});

test("a turn that the shell wrote counts, however the file was saved", async () => {
  const { box } = desk({ [`${MAIN}/l2-away-since`]: "2026-03-02T07:00:00Z\n" });
  box.write({ [`${MAIN}/l2-last-human-turn`]: "\ufeff2026-03-02T07:30:00Z \r\n" });
  expect(await at(0)).toMatchObject({ posture: "attended", last_human_turn: "2026-03-02T07:30:00+00:00" });
  await at(0.5, { humanTurn: true });
  expect(box.read(MAIN, "l2-last-human-turn")).toBe("2026-03-02T08:30:00Z\n");
});

test("a garbled file is named, and the next turn repairs it", async () => {
  const { cli } = desk({ [`${MAIN}/l2-last-human-turn`]: "yesterday" });
  const { stderr, json } = await cli(["posture", "--human-turn"]);
  expect(stderr).toContain("l2-last-human-turn does not hold an ISO 8601 time");
  expect(json.last_human_turn).toEqual(expect.any(String));
  expect(await cli(["posture"])).toMatchObject({
    stderr: "",
    json: { last_human_turn: json.last_human_turn },
  });
});

test("the watcher's memory leaves nothing in a plain repository, and looking writes nothing", async () => {
  const { box, cli } = desk();
  await at(0);
  expect(readdirSync(box.root).sort()).toEqual(["home", "shop"]);
  for (const args of [["posture", "--away"], ["handover"], ["digest"], ["return-brief"]]) {
    expect(await cli(args)).toMatchObject({ exitCode: 0, stderr: "" });
  }
  expect(readdirSync(box.project)).toEqual([]);
});

test("an absence keeps its start as time passes, and always ends in a return", () => {
  const time = fc.integer({ min: 0, max: 20 }).map((hours) => hours * HOUR);
  const presence = fc.record({ lastTurn: time, announcedAt: time }, { requiredKeys: [] });
  fc.assert(
    fc.property(presence, time, time, (stored, now, wait) => {
      const absence = absenceAt(stored, now);
      fc.pre(absence !== undefined);
      expect(absenceAt(stored, now + wait)).toEqual(absence);
      expect(returnAt(stored, now + wait)?.absence).toEqual(absence);
    }),
  );
});
