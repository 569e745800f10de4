// Started by `lease-run` when its command leaves processes behind. Other hosts see only heartbeats.
import type { Outcome } from "@watchbill/shared/cli";
import { SECOND } from "@watchbill/shared/time";
import { openLeases } from "@watchbill/storage/leases";
import { releaseLease } from "../holding.ts";
import { pause } from "../keeping.ts";
import { probe } from "../processes.ts";
import { ttlOf } from "../staleness.ts";
import { keepWhileRunning } from "./supervising.ts";

interface Flags {
  name: string;
  slug: string;
  renewEvery: number;
}

export async function run({ name, slug, renewEvery }: Flags): Promise<Outcome> {
  const leases = await openLeases();
  const body = (await leases.read(name))?.body;
  if (body?.session_slug !== slug) return {};
  const holder = { name, slug, pid: body.pid, ttl: ttlOf(body) };
  const finished = (async (): Promise<void> => {
    while (probe(body) === "alive") await pause(SECOND);
  })();
  if (await keepWhileRunning(leases, holder, body, renewEvery, finished)) await releaseLease(leases, holder);
  return {};
}
