import { lines, type Outcome, warn } from "@watchbill/shared/cli";
import { messageOf } from "@watchbill/shared/errors";
import { checkName } from "@watchbill/shared/limits";
import { oneLine } from "@watchbill/shared/text";
import { openLeases } from "@watchbill/storage/leases";
import { factsOf } from "../facts.ts";
import { readLease } from "../listing.ts";

export async function run({ name }: { name: string }): Promise<Outcome> {
  const facts = await inspect(checkName("the lease name", name));
  const text = Object.entries(facts)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}=${oneLine(`${value}`)}`);
  return { output: lines(text, facts) };
}

async function inspect(name: string): Promise<object> {
  try {
    const lease = await readLease(await openLeases(), name);
    return lease ? await factsOf(lease) : { name, state: "absent" };
  } catch (error) {
    warn(`cannot read the lease ${name}: ${messageOf(error)}`);
    return { name, state: "unreadable" };
  }
}
