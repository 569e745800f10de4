import { type Outcome, report } from "@watchbill/shared/cli";
import { walkExit } from "../exits.ts";
import { openTracker } from "../open.ts";
import type { WalkOptions } from "../options.ts";
import { renderWalk } from "../render.ts";
import { requireScope, walk } from "../walk.ts";

export async function run(options: WalkOptions): Promise<Outcome> {
  requireScope(options);
  const result = await walk(await openTracker(options), options, Date.now());
  return { output: report(result, (terminal) => renderWalk(result, terminal)), exitCode: walkExit(result) };
}
