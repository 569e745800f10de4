import { beginSitting, continueSitting } from "@watchbill/questions/ledger/begin";
import { lines, type Outcome, warn } from "@watchbill/shared/cli";
import { openContext } from "@watchbill/storage";

interface Options {
  ledger?: string;
  seed?: string;
  now?: number;
}

export async function run(options: Options): Promise<Outcome> {
  const context = await openContext();
  const { ledger: given, seed: named, now = context.now() } = options;
  const { ledgers } = context.storage;
  const path = ledgers.locate(given);
  const isOwnSeed = given === undefined && named === undefined;
  const seed = isOwnSeed ? path : named;
  // The current ledger keeps its numbers, as someone may be reading them in another window.
  const { ledger, carried, fault } = await (isOwnSeed
    ? continueSitting(context, path, now)
    : beginSitting(context, path, named && ledgers.locate(named), now));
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
