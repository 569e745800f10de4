import { test } from "vitest";
import { dailyReport } from "../src/report/daily.ts";
import { route } from "../src/route.ts";
import { parseWake } from "../src/rules/wake.ts";
import { start } from "../src/start.ts";
import { take } from "../src/take.ts";
import { walk } from "../src/walk.ts";
import { dispatchWorld } from "./dispatch-world.ts";
import { githubWorld } from "./github-world.ts";

const WORLDS = { Dispatch: dispatchWorld, GitHub: githubWorld };

/** The verbs, in this process. Each call opens the tracker afresh, as a new process would. */
export function withVerbs(world) {
  // One instant, so that midnight cannot make a second report due in the middle of a test.
  const now = Date.now();
  const open = (options) => world.open(options);
  return Object.assign(world, {
    walk: async (options = {}) => walk(await open(options), { scope: "all", ...options }, now),
    fill: (options = {}) => world.walk({ take: true, ...options }),
    take: async (keys, options = {}) => take(await open(), keys, options, now),
    start: async (options = {}) => start(await open(), options, now),
    wake: async (text, options = {}) => route(await open(), parseWake(text), options, now),
    report: async (options = {}, walked = undefined) => dailyReport(await open(), options, walked, now),
    handedOver: () => world.keys().filter((key) => world.labelsOf(key).includes(world.label)),
  });
}

/** One test on each tracker. The body is given a world, and a way to make more of the same kind. */
export function scenario(title, body) {
  for (const [name, create] of Object.entries(WORLDS)) {
    const fresh = async () => withVerbs(await create());
    test(`${title} (${name})`, async () => body(await fresh(), fresh));
  }
}

export const keysOf = (entries) => entries.map(({ key }) => key);
export const rowsOf = (skips) => skips.map(({ key, row }) => [key, row]);
