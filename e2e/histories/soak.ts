// Runs histories until enough has happened. Exits 1 at the first violation.
import { parseArgs } from "node:util";
import { askingWorkload } from "./asking/workload.ts";
import { describeFailure, type History, runHistory } from "./history.ts";
import { nameOf } from "./operation.ts";
import { queueWorkload } from "./queue/workload.ts";
import { Workers } from "./workers.ts";

const USAGE = "Usage: npm run soak -- [--operations 10000] [--kills 250] [--fresh 0.01] [--lanes 2] [SEED]";
/** About this share of the processes that are aimed at take enough steps to be struck. */
const STRUCK = 0.55;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    operations: { type: "string", default: "10000" },
    kills: { type: "string", default: "250" },
    fresh: { type: "string", default: "0.01" },
    lanes: { type: "string", default: "2" },
  },
});
const [operations = 0, kills = 0, fresh = 0, lanes = 0] = [
  values.operations,
  values.kills,
  values.fresh,
  values.lanes,
].map(Number);
if (!(operations >= 1 && kills >= 0 && fresh >= 0 && lanes >= 1)) {
  console.error(USAGE);
  process.exit(2);
}

const seed = positionals[0] ?? `${Date.now()}`;
const rates = { kill: Math.min(0.5, kills / operations / STRUCK), fresh, stop: 0.15 };
const startedAt = Date.now();
const totals = { histories: 0, operations: 0, SIGKILL: 0, SIGSTOP: 0 };
const tallies: Record<"ranIn" | "killedAt" | "verbs" | "observed", Record<string, number>> = {
  ranIn: {},
  killedAt: {},
  verbs: {},
  observed: {},
};
const seconds = (): number => Math.round((Date.now() - startedAt) / 1000);
let failed = false;

function count(tally: Record<string, number>, key: string, times: number = 1): void {
  tally[key] = (tally[key] ?? 0) + times;
}

/** Histories have a fixed length, so the time grows in step with the size. */
async function nextHistory(name: string, index: number, workers: Workers): Promise<History> {
  if (index % 2 === 1) return runHistory(queueWorkload, { seed: name, bursts: 68, rates, workers });
  const history = await runHistory(askingWorkload, { seed: name, bursts: 400, rates, workers });
  for (const [kind, times] of Object.entries(history.workload.oracle.counts))
    count(tallies.observed, kind, times);
  return history;
}

async function work(workers: Workers): Promise<void> {
  while (!failed && (totals.operations < operations || totals.SIGKILL < kills)) {
    const name = `${seed}.${totals.histories}`;
    const history = await nextHistory(name, totals.histories++, workers);
    for (const { operation, runner = "process", fault, struckAt } of history.bursts.flat()) {
      totals.operations++;
      count(tallies.ranIn, runner);
      count(tallies.verbs, nameOf(operation));
      if (fault === undefined || struckAt === undefined) continue;
      totals[fault.signal]++;
      if (fault.signal === "SIGKILL") count(tallies.killedAt, struckAt);
    }
    if (history.violations.length > 0) {
      failed = true;
      console.error(`History ${name} failed.\n\n${describeFailure(history)}\n`);
    }
    console.error(
      `${seconds()} s: ${totals.operations} operations, ${totals.SIGKILL} kills, ${totals.SIGSTOP} stops`,
    );
  }
}

const workers = await Workers.build();
try {
  await Promise.all(Array.from({ length: lanes }, () => work(workers)));
} finally {
  workers.dispose();
}
console.log(JSON.stringify({ passed: !failed, seed, seconds: seconds(), ...totals, ...tallies }, null, 2));
process.exitCode = failed ? 1 : 0;
