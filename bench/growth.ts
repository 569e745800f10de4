// How a command's time and memory grow when its data does.
import type { Sandbox } from "@watchbill/testkit/sandbox";
import { alternate, type Figure, timeCommand } from "./measure.ts";

export const GROWTH = 10;
const LIMIT = 12;
const ROUNDS = 3;

const RECORD_PEAK = `process.on("exit", () => require("fs").writeFileSync(__filename + ".kib", String(process.resourceUsage().maxRSS)));`;

/** A command, and the machine that holds its data. */
export type Trial = readonly [box: Sandbox, command: readonly string[]];

function peakMebibytes([box, command]: Trial): number {
  box.write({ "peak.cjs": RECORD_PEAK });
  timeCommand(box, ["env", `NODE_OPTIONS=--require ${box.path("peak.cjs")}`, ...command]);
  return Number(box.read("peak.cjs.kib")) / 1024;
}

export async function growth(name: string, small: Trial, large: Trial): Promise<Figure[]> {
  const figure = (what: string, unit: string, [value, baselineValue]: [number, number]): Figure => ({
    work: `${name}: ${what} on ${GROWTH}× the data`,
    value,
    baseline: "itself",
    baselineValue,
    unit,
    limit: LIMIT,
  });
  const times = await alternate(
    () => timeCommand(...large),
    () => timeCommand(...small),
    ROUNDS,
  );
  return [figure("time", "ms", times), figure("memory", "MiB", [peakMebibytes(large), peakMebibytes(small)])];
}
