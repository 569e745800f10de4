// Runs histories until enough has happened: `npm run soak [-- SEED]`. Exits 1 at the first violation.
import { describeFailure, runHistory } from "./history.ts";

const OPERATIONS = 10_000;
const KILLS = 1_000;
const BURSTS = 40;
const AT_ONCE = 2;

const seed = process.argv[2] ?? `${Date.now()}`;
const startedAt = Date.now();
const totals = { histories: 0, operations: 0, SIGKILL: 0, SIGSTOP: 0 };
const verbs: Record<string, number> = {};
const killedAt: Record<string, number> = {};
let failed = false;

function count(tally: Record<string, number>, key: string): void {
  tally[key] = (tally[key] ?? 0) + 1;
}

async function work(): Promise<void> {
  while (!failed && (totals.operations < OPERATIONS || totals.SIGKILL < KILLS)) {
    const name = `${seed}.${totals.histories++}`;
    const history = await runHistory({ seed: name, bursts: BURSTS });
    for (const { operation, fault, struckAt } of history.bursts.flat()) {
      totals.operations++;
      count(verbs, operation.argv[1] ?? "");
      if (fault === undefined || struckAt === undefined) continue;
      totals[fault.signal]++;
      if (fault.signal === "SIGKILL") count(killedAt, struckAt);
    }
    if (history.violations.length > 0) {
      failed = true;
      console.error(`History ${name} failed.\n\n${describeFailure(history)}\n`);
    }
    console.error(`${totals.operations} operations, ${totals.SIGKILL} kills, ${totals.SIGSTOP} stops`);
  }
}

await Promise.all(Array.from({ length: AT_ONCE }, work));
const seconds = Math.round((Date.now() - startedAt) / 1000);
console.log(JSON.stringify({ passed: !failed, seed, seconds, ...totals, killedAt, verbs }, null, 2));
process.exitCode = failed ? 1 : 0;
