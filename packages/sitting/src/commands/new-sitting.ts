import { beginSitting, continueSitting } from "@watchbill/questions/ledger/begin";
import { ledgerPath } from "@watchbill/questions/ledger/store";
import { lines, type Outcome, warn } from "@watchbill/shared/cli";
import { canonicalPath } from "@watchbill/shared/files";

interface Options {
  ledger?: string;
  seed?: string;
  now?: number;
}

export async function run({ ledger: given, seed: named, now = Date.now() }: Options): Promise<Outcome> {
  const path = ledgerPath(given);
  const isOwnSeed = given === undefined && named === undefined;
  const seed = isOwnSeed ? path : named;
  // The current ledger keeps its numbers, as someone may be reading them in another window.
  const { ledger, carried, fault } = await (isOwnSeed
    ? continueSitting(path, now)
    : beginSitting(path, named && canonicalPath(named), now));
  if (fault !== undefined) warn(`${fault}; numbers start again`);
  if (named !== undefined && carried === undefined)
    warn(`there is no seed at ${named}; items may get new numbers`);
  const origin = carried === undefined ? "no seed" : `${carried} item(s) carried from ${seed}`;
  return {
    output: lines([`${ledger.sitting_id} at ${given ?? path}: ${origin}`], {
      sitting_id: ledger.sitting_id,
      ledger: path,
      seed: carried === undefined ? null : seed,
      carried: carried ?? 0,
    }),
  };
}
