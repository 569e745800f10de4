import { expect, test } from "vitest";
import { freshestWindows } from "../src/freshest.ts";
import { inSeconds, limits, machine, ONE, TWO } from "./helpers.ts";

const HOUR = 3_600_000;
const window = ([used, hours = 1], name = "five_hour") => ({ name, used, resetsAt: hours * HOUR });

test.each([
  ["a lower figure", [35], undefined, false],
  ["a lower figure that has risen", [35], [30], false],
  ["a figure that its own session saw fall", [35], [96], true],
  ["a higher figure", [97], undefined, true],
  ["a higher figure that is a repeat", [99], [99], false],
  ["the window before", [99, -0.1], [98, -0.1], false],
  ["the window after", [2, 6], undefined, true],
  ["an earlier window from a new session", [2, 0.5], undefined, false],
  ["an earlier window that is being used", [3, 0.5], [2, 0.5], true],
])("%s, %j after %j, replaces 96: %s", (_what, next, before, replaces) => {
  const kept = freshestWindows([window(next)], [window([96])], before && [window(before)], 0);
  expect(kept).toEqual([window(replaces ? next : [96])]);
});

test.each([{ session_id: "idle" }, {}])(
  "an idle session %j does not hide a full window, however old",
  async (idle) => {
    const { guard, report } = machine();
    const reset = inSeconds(3600);
    await guard(["tee"], { session_id: "busy", rate_limits: limits(96, reset) });
    await guard(["tee"], { ...idle, rate_limits: limits(35, reset) });
    expect((await guard(["check"])).json).toMatchObject({ reason: "threshold", windows: limits(96, reset) });
    report(limits(96, reset), undefined, 900);
    await guard(["tee"], { ...idle, rate_limits: { seven_day: limits(5, reset).five_hour } });
    expect((await guard(["check"])).json).toMatchObject({ reason: "threshold", windows: limits(96, reset) });
  },
);

test.each([
  [95, 4, "proceed"],
  [35, 96, "pause"],
])(
  "after a switch, the old account's figure of %i does not pass for the new one's %i",
  async (old, own, decision) => {
    const { box, folder, guard, logIn } = machine();
    const idle = { session_id: "idle", rate_limits: limits(old, inSeconds(7200)) };
    logIn(ONE);
    await guard(["tee"], idle);
    logIn(TWO);
    await guard(["tee"], idle);
    expect((await guard(["check"])).json.reason).toBe("other_account");
    await guard(["tee"], { session_id: "busy", rate_limits: limits(own) });
    await guard(["tee"], idle);
    expect((await guard(["check"])).json.decision).toBe(decision);
    expect(box.read(`${folder}/watchbill-sessions.json`)).not.toMatch(/example|idle/);
  },
);
