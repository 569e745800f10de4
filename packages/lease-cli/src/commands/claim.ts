import { lines, type Outcome, type Output, warn } from "@watchbill/shared/cli";
import { messageOf } from "@watchbill/shared/errors";
import { linkState } from "@watchbill/shared/session/links";
import { openLeases } from "@watchbill/storage/leases";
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
    const claim = await claimLease(await openLeases(), claimant);
    return {
      output: answer(await decide(claimant, claim, policy), claim.acquired ? claim.token : undefined),
    };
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
  if (claim.displaced) warn(describeTakeover(claim.displaced, slug, claim.acquired));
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
    message: `${describeContention(claim.holder)} — ${action}`,
    holder_liveness: claim.holder.liveness === "dead" ? "orphaned" : "held",
    slug,
    holder_record: await linkState(claim.holder.body?.record_slug ?? ""),
  };
}

/** The lines are those of the Python tool, so only the JSON has the token. */
function answer(fields: Record<string, string>, token?: number): Output {
  const text = Object.entries(fields).map(([key, value]) => (key === "message" ? value : `${key}=${value}`));
  return lines(text, { ...fields, token });
}
