import { type Outcome, report, textOrStdin } from "@watchbill/shared/cli";
import { rulingsExit, walkExit } from "../exits.ts";
import { openTracker } from "../open.ts";
import type { RouteOptions } from "../options.ts";
import { renderTurn } from "../render.ts";
import { route } from "../route.ts";
import { parseWake } from "../rules/wake.ts";
import { requireScope } from "../walk.ts";

export async function run(options: RouteOptions, words: readonly string[]): Promise<Outcome> {
  requireScope(options);
  const wake = parseWake(await textOrStdin(words.join(" ")));
  const routed = await route(await openTracker(options), wake, options, Date.now());
  return {
    output: report(routed, (terminal) => renderTurn(routed, [routed], terminal)),
    exitCode: Math.max(rulingsExit([routed, ...routed.unreadable]), routed.walk ? walkExit(routed.walk) : 0),
  };
}
