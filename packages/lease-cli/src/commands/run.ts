import { spawn } from "node:child_process";
import { passSignalsTo } from "@watchbill/shared/child";
import { lines, note, type Outcome, warn } from "@watchbill/shared/cli";
import { codeOf, EXIT, messageOf, UsageError, WatchbillError } from "@watchbill/shared/errors";
import { checkName } from "@watchbill/shared/limits";
import { SECOND } from "@watchbill/shared/time";
import type { Leases } from "@watchbill/storage";
import { safeName } from "@watchbill/storage/interface/leases";
import { openLeases } from "@watchbill/storage/leases";
import { type Claim, claimLease } from "../claiming.ts";
import { spawnGated } from "../gated-command.ts";
import { detectGroupSignals } from "../group-signals.ts";
import { RENEW_EVERY, releaseLease } from "../holding.ts";
import { type Claimant, runVariableFor, uniqueSlug } from "../identity.ts";
import { readInheritance } from "../inheritance.ts";
import { describeContention, describeTakeover } from "../messages.ts";
import { descendantsOf } from "../processes.ts";
import { LEASE_TTL, type Lease } from "../staleness.ts";
import { keepWhileRunning } from "./supervising.ts";

interface Flags {
  name: string;
  renewEvery?: number;
  ttl?: number;
}

export async function run({ name, renewEvery, ttl }: Flags, argv: string[]): Promise<Outcome> {
  checkName("the lease name", name);
  if (ttl !== undefined && (ttl < SECOND || ttl > LEASE_TTL))
    throw new UsageError("--ttl must be from 1s to 2h");
  const every = renewEvery ?? Math.min(RENEW_EVERY, (ttl ?? LEASE_TTL) / 6);
  if (every === 0 || every > (ttl ?? LEASE_TTL) / 2) {
    throw new UsageError(`--renew-every must be above 0s and at most ${ttl ? "half of --ttl" : "1h"}`);
  }
  const inheritance = readInheritance();
  for (const signal of inheritance.ignoredSignals) process.on(`SIG${signal}`, () => {});
  const command = await spawnGated(argv, inheritance);
  const { pid, followerPid } = command;
  const holder: Claimant = {
    name,
    slug: uniqueSlug(name, pid),
    pid,
    runnerPid: process.pid,
    followerPid,
    ttl,
  };
  let leases: Leases;
  let body: Lease["body"];
  try {
    const runs = runVariableFor(holder);
    const [opened, claim] = await claimOrExplain(holder);
    if (claim.displaced) warn(describeTakeover(claim.displaced, holder.slug, claim.acquired));
    if (!claim.acquired) return standDown(claim.holder);
    [leases, body] = [opened, claim.body];
    passSignalsTo(command.child, await detectGroupSignals(pid));
    command.open(safeName(name), `${claim.token}`, runs);
  } finally {
    command.cancelUnlessOpen();
  }

  if (!(await keepWhileRunning(leases, holder, body, every, command.exitCode)))
    return { exitCode: EXIT.held };
  if ((await command.leftProcesses()) || descendantsOf(body).length > 0) {
    // Our caller must not wait for them, as it would not without us.
    const flags = [`--name=${name}`, `--slug=${holder.slug}`, `--renew-every=${every / SECOND}s`];
    const options = { stdio: "ignore", detached: true } as const;
    spawn(process.execPath, [process.argv[1] ?? "", "lease-keep", ...flags], options).on("error", () => {});
  } else {
    await releaseLease(leases, holder).catch((error: unknown) => {
      warn(`cannot release the lease ${name}, which the next run will take over: ${messageOf(error)}`);
    });
  }
  return { exitCode: await command.exitCode };
}

async function claimOrExplain(holder: Claimant): Promise<[Leases, Claim]> {
  try {
    const leases = await openLeases();
    return [leases, await claimLease(leases, holder)];
  } catch (cause) {
    const message = `cannot take the lease ${holder.name}, so the command did not start: ${messageOf(cause)}`;
    throw new WatchbillError(codeOf(cause) ?? "failed", message, { cause });
  }
}

/** This is the lease doing its job, so a timer's log must not call it an error. */
function standDown(rival: Lease): Outcome {
  const message = `${describeContention(rival)} — standing down`;
  note(message);
  return { output: lines([], { error: message, code: "held" }), exitCode: EXIT.held };
}
