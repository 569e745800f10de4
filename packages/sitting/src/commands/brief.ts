import type { Sitting } from "@watchbill/questions/model";
import { peekSitting, presentSitting } from "@watchbill/questions/sitting";
import type { Sources } from "@watchbill/questions/sources";
import { isTerminal, jsonLine, lines, type Outcome, type Output, report, warn } from "@watchbill/shared/cli";
import { briefLines } from "../brief/text.ts";
import { isConfined } from "../confinement.ts";

interface Options extends Sources {
  applyCloses?: boolean;
  peek?: boolean;
  multiSitting?: boolean;
  docketJson?: boolean;
  json?: boolean;
}

export async function run(options: Options): Promise<Outcome> {
  const read = options.peek || isConfined() ? peekSitting : presentSitting;
  const audience = isTerminal("stdout") ? "terminal" : "pipe";
  const sitting = await read(options, { applyCloses: options.applyCloses, audience });
  const output = await outputOf(sitting, options);
  for (const { reason } of sitting.shortfalls) warn(`left out of the brief: ${reason}`);
  return { output };
}

async function outputOf(sitting: Sitting, options: Options): Promise<Output> {
  if (options.json || options.docketJson) {
    const { briefJson, docketJson } = await import("../brief/json.ts");
    return jsonLine(options.json ? briefJson(sitting, options) : docketJson(sitting));
  }
  if (!isTerminal("stdout")) return lines(briefLines(sitting, options), null);
  const { screenBrief } = await import("../brief/screen.ts");
  return report(null, (terminal) => screenBrief(sitting, options, terminal));
}
