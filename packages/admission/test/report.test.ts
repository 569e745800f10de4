import { DAY, HOUR } from "@watchbill/shared/time";
import fc from "fast-check";
import { expect, test } from "vitest";
import { composeReport } from "../src/report/compose.ts";
import { scenario } from "./scenario.ts";

scenario("the report says what finished, what closed, what runs and why slots are empty", async (world) => {
  const titles = ["Merged", "Dropped", "Long ago", "Busy", "Blocked"];
  const [merged, dropped, old, busy, blocked] = titles.map((title) => world.running({ title }));
  const url = world.link(merged, "merged");
  for (const key of [merged, dropped, world.add({ title: "Not ours" })]) world.close(key, Date.now() - HOUR);
  world.close(old, Date.now() - 2 * DAY);
  world.record(busy, { phase: "reviewing" });
  world.record(blocked, { phase: "admitted", architect: { session: "s-1", state: "ready" } });
  world.claim(blocked, "s-9");
  world.route(world.add());
  world.setCapabilities([
    { name: "fallback", status: "open", detail: "no model", configLine: "decided: why" },
  ]);

  const { text, day } = await world.report({}, await world.walk());
  expect(text.split("\n\n")).toEqual([
    `Daily report for ${day}`,
    `Finished (1):\n- ${merged} Merged: ${url}`,
    `Closed without a change (1):\n- ${dropped} Dropped: closed as not planned`,
    `Running (2):\n- ${busy} Busy: reviewing\n- ${blocked} Blocked: waiting for s-9 to release its claim`,
    "Free slots: 1 of 3.",
    "The backlog walk took 0 issues and skipped 1 (routed 1).",
    "Open capabilities (1):\n- fallback: no model. To record a decision, write decided: why",
  ]);
  expect(world.writes()).toEqual([]);
});

scenario("it is posted once a day, on one issue that is created and parked", async (world) => {
  const runs = await Promise.all([world.report({ post: true }), world.report({ post: true })]);
  expect(runs.map(({ posted }) => posted).sort()).toEqual([false, true]);
  const [key, ...others] = world.keys();
  expect([world.statusOf(key), world.labelsOf(key), others]).toEqual(["icebox", [], []]);
  expect(world.postsOn(key)).toEqual([expect.stringContaining("Nothing was finished")]);
});

scenario(
  "on a named issue it covers the time since the last report, whatever people wrote",
  async (world) => {
    const reportIssue = world.add({ status: "in_progress" });
    world.oldReport(reportIssue, Date.now() - 3 * DAY);
    world.say(reportIssue, "ada", "Where is today's?");
    world.close(world.running({ title: "Since" }), Date.now() - 2 * DAY);
    world.close(world.running({ title: "Before" }), Date.now() - 4 * DAY);
    expect(await world.report({ post: true, reportIssue })).toMatchObject({
      posted: true,
      issue: reportIssue,
    });
    expect(world.postsOn(reportIssue).at(-1)).toMatch(/change \(1\):\n.* Since:/);
    expect(world.statusOf(reportIssue)).toBe("in_progress");
  },
);

scenario(
  "an outage from any request leaves one parked issue and one report after a rerun",
  async (calm, fresh) => {
    await calm.report({ post: true });
    for (let place = 1; place <= calm.requests(); place++) {
      const world = await fresh();
      world.server.fail(place, { when: "after", outage: true });
      await expect(world.report({ post: true })).rejects.toThrow("502");
      world.server.recover();
      await world.report({ post: true });
      expect(world.keys().map((key) => [world.statusOf(key), world.postsOn(key).length])).toEqual([
        ["icebox", 1],
      ]);
    }
  },
);

const quietDay = {
  day: "2026-03-02",
  closed: [],
  running: [],
  waiting: [],
  openCapabilities: [],
  slots: { free: 0, cap: 3 },
};

test("a crowded day keeps its counts and its most urgent issues", () => {
  const closed = Array.from({ length: 200 }, (_slot, index) => ({
    issue: { key: `SHOP-${index}`, title: "A long title ".repeat(9), priority: index === 150 ? 0 : 2 },
    merged: [`https://github.com/acme/shop/pull/${index}`],
  }));
  const text = composeReport({ ...quietDay, closed });
  expect(text).toMatch(
    /Finished \(200\):\n- SHOP-150 .*\n- SHOP-0 (.*\n)+- \d+ not shown\n\nNothing is running/,
  );
  expect(text.length).toBeGreaterThan(1800);
});

test("no text makes it longer than 2,000 units, or adds a line, markup or a mention", () => {
  const words = fc.string({
    unit: fc.constantFrom("😀", "\n# ", "<b>", "[a](b)", " @all", "\x1b[1m", "x"),
    maxLength: 300,
    size: "max",
  });
  const entry = fc.record({
    issue: fc.record({ key: fc.constant("SHOP-1"), title: words }),
    standing: words,
    reason: words,
  });
  const entries = fc.array(entry, { maxLength: 20 });
  fc.assert(
    fc.property(entries, entries, fc.array(words), (running, ended, rows) => {
      const text = composeReport({
        ...quietDay,
        running,
        closed: ended.map((one) => ({ ...one, merged: [] })),
        walk: { taken: [], candidates: [], skipped: rows.map((row) => ({ row })) },
        openCapabilities: rows.map((row) => ({ name: row, detail: row, configLine: row })),
      });
      expect(text.length).toBeLessThanOrEqual(2000);
      expect(text).not.toMatch(/^#|(?<!\\)[<[]| @all|\p{Surrogate}/mu);
      expect(text).not.toContain("\x1b");
    }),
    { numRuns: 30 },
  );
});

for (const status of ["backlog", "todo"]) {
  scenario(`every verb sees today's report once its issue is moved to ${status}`, async (world) => {
    const { issue } = await world.report({ post: true });
    const tracker = await world.open();
    await tracker.setStatus(await tracker.issue(issue), status);
    expect((await world.start()).report_due).toBe(false);
    expect(await world.report()).toMatchObject({ issue, due: false });
    expect(await world.report({ post: true })).toMatchObject({ issue, posted: false, due: false });
  });
}
