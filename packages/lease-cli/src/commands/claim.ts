import { lines, type Outcome, type Output, warn } from "@watchbill/shared/cli";
import { messageOf } from "@watchbill/shared/errors";
import { linkState } from "@watchbill/shared/session/links";
import { type Claim, claimLease } from "../claiming.ts";
import { type Claimant, identify } from "../identity.ts";
import { describeContention, describeTakeover } from "../messages.ts";

const POLICIES = {
  "stand-down": { decision: "stand-down", action: "standing down" },
  "warn-and-proceed": { decision: "proceed", action: "proceeding anyway" },
} as const;

interface Flags {
  name: string;
  slug?: string;
  pid?: number;
  policy: keyof typeof POLICIES;
}

export async function run({ name, slug, pid, policy }: Flags): Promise<Outcome> {
  const claimant = identify(name, { slug, pid });
  if (pid === undefined && claimant.pid === 0) {
    warn("DEGRADED: this session has no pid of its own, so only heartbeats keep its lease (pid 0)");
  }
  try {
    return { output: answer(await decide(claimant, await claimLease(claimant), policy)) };
  } catch (error) {
    warn(`going on WITHOUT the lease ${name}: ${messageOf(error)}`);
    const message = `lease-claim ${name} faulted; proceeding (fail-open)`;
    return { output: answer({ decision: "proceed", message, slug: claimant.slug }) };
  }
}

async function decide(
  { name, slug }: Claimant,
  claim: Claim,
  policy: Flags["policy"],
): Promise<Record<string, string>> {
  if (claim.displaced) warn(describeTakeover(claim.displaced, slug, claim.acquired, Date.now()));
  if (claim.acquired) {
    return {
      decision: "acquired",
      message: `lease ${name} acquired by ${slug}`,
      holder_liveness: "none",
      slug,
      holder_record: await linkState(claim.body.record_slug),
    };
  }
  const { decision, action } = POLICIES[policy];
  return {
    decision,
    message: `${describeContention(claim.holder, Date.now())} — ${action}`,
    holder_liveness: claim.holder.liveness === "dead" ? "orphaned" : "held",
    slug,
    holder_record: await linkState(claim.holder.body?.record_slug ?? ""),
  };
}

function answer(fields: Record<string, string>): Output {
  const text = Object.entries(fields).map(([key, value]) => (key === "message" ? value : `${key}=${value}`));
  return lines(text, fields);
}
