import { type Outcome, report } from "@watchbill/shared/cli";
import { rulingsExit } from "../exits.ts";
import { openTracker } from "../open.ts";
import type { TurnOptions } from "../options.ts";
import { renderTurn } from "../render.ts";
import { start } from "../start.ts";

export async function run(options: TurnOptions): Promise<Outcome> {
  const found = await start(await openTracker(options), options, Date.now());
  const rulings = [...found.holds, ...found.failed_architects, ...found.triage, ...found.pulled_back];
  return {
    output: report(found, (terminal) => renderTurn(found, rulings, terminal)),
    exitCode: rulingsExit(found.unreadable),
  };
}
