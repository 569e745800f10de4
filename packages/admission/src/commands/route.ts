import { type Outcome, report, textOrStdin } from "@watchbill/shared/cli";
import { messageOf, UsageError } from "@watchbill/shared/errors";
import type { Ruling } from "../duties.ts";
import { rulingsExit, walkExit } from "../exits.ts";
import { openTracker } from "../open.ts";
import type { RouteOptions } from "../options.ts";
import { renderTurn } from "../render.ts";
import { type Routed, route, ruleWithoutState } from "../route.ts";
import { parseWake } from "../rules/wake.ts";
import { requireScope } from "../walk.ts";

export async function run(options: RouteOptions, words: readonly string[]): Promise<Outcome> {
  requireScope(options);
  const wake = parseWake(await textOrStdin(words.join(" ")));
  let routed: Routed;
  try {
    routed = await route(await openTracker(options), wake, options, Date.now());
  } catch (error) {
    // A person who has asked something is owed an answer, and that wake is never sent again.
    const ruling = ruleWithoutState(wake, options);
    if (error instanceof UsageError || ruling.action === "unreadable") throw error;
    const unreadable: Ruling[] = [{ action: "unreadable", reason: `the state: ${messageOf(error)}` }];
    return {
      output: report({ wake: wake.kind, ...ruling, unreadable }, () => `${ruling.action}: ${ruling.reason}`),
      exitCode: rulingsExit(unreadable),
    };
  }
  return {
    output: report(routed, (terminal) => renderTurn(routed, [routed], terminal)),
    exitCode: Math.max(rulingsExit([routed, ...routed.unreadable]), routed.walk ? walkExit(routed.walk) : 0),
  };
}
