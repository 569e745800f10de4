import { expect, test } from "vitest";
import { resolverTier } from "../src/resolvers.ts";

test.each([
  ["interactive", "human"],
  ["l2-cascade:esc-1-1", "cascade"],
  ["escalation-watcher-auto", "auto-watcher"],
  ["claude-task-42-steward", "steward"],
  ["auto-dismissed", "reaper-sweep"],
  [null, "unknown"],
  ["constructor", "other-auto"],
])("the resolver %s is of tier %s", (resolver, tier) => {
  expect(resolverTier(resolver)).toBe(tier);
});
