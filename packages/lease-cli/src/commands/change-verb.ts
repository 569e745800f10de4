import { lines, type Outcome, warn } from "@watchbill/shared/cli";
import { messageOf } from "@watchbill/shared/errors";
import type { Leases } from "@watchbill/storage";
import { openLeases } from "@watchbill/storage/leases";
import type { Change } from "../holding.ts";
import { type Claimant, identify } from "../identity.ts";
import { describeHolder } from "../messages.ts";

export interface ChangeFlags {
  name: string;
  slug?: string;
  force?: boolean;
}

/** A heartbeat and a release differ only in what they do to the lease. Neither fails its caller's loop. */
export async function runChange(
  verb: string,
  change: (leases: Leases, claimant: Claimant, force?: boolean) => Promise<Change>,
  { name, slug, force }: ChangeFlags,
): Promise<Outcome> {
  const claimant = identify(name, { slug });
  try {
    const done = await change(await openLeases(), claimant, force);
    const message = explain(verb, claimant, done);
    if (message !== undefined) warn(message);
    const text = [`result=${done.result}`, ...(message === undefined ? [] : [message])];
    return { output: lines(text, { result: done.result, message }) };
  } catch (error) {
    warn(`${verb} ${name} faulted: ${messageOf(error)}`);
    return { output: lines(["result=faulted"], { result: "faulted", error: messageOf(error) }) };
  }
}

function explain(verb: string, { name, slug }: Claimant, { result, lease }: Change): string | undefined {
  if (result === "absent" || result === "applied") return undefined;
  const holder = describeHolder(lease);
  return result === "forced"
    ? `${verb} ${name} FORCED by ${slug} over holder ${holder}`
    : `${verb} ${name} refused: held by ${holder}, not by ${slug} — inspect with \`lease-show --name ${name}\``;
}
