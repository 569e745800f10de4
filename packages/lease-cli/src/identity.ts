import { hostname } from "node:os";
import { UsageError } from "@watchbill/shared/errors";
import { isJsonObject, type JsonObject, spacedJson } from "@watchbill/shared/json";
import { checkName } from "@watchbill/shared/limits";
import type { LeaseBody } from "@watchbill/shared/schemas/lease";
import { type Caller, identifyCaller, ownPid } from "@watchbill/shared/session/caller";
import { safeName } from "@watchbill/storage/interface/leases";

/** Someone who holds a lease, or wants to. */
export interface Claimant {
  name: string;
  /** Whoever shows the stored slug is the owner. */
  slug: string;
  /** The process whose life keeps the lease. 0 means that only the heartbeat does. */
  pid: number;
  /** The slug came from `--slug`, so two sessions may well share it. */
  chosenSlug?: boolean;
  /** The `lease-run` process that looks after `pid`. */
  runnerPid?: number;
  followerPid?: number;
  /** How long the lease outlasts a heartbeat, if not for LEASE_TTL. */
  ttl?: number;
}

/** A slug that comes from a pid is only unique on its host. Without a boot id, a host's name may change. */
export function isOwner(
  { slug, chosenSlug }: Pick<Claimant, "slug" | "chosenSlug">,
  body: LeaseBody | undefined,
): boolean {
  if (body?.session_slug !== slug) return false;
  return (
    chosenSlug || body.runner_pid !== undefined || body.boot_id === undefined || body.host === hostname()
  );
}

/** Pids repeat across containers and reboots, and the slug alone decides who the owner is. */
export function uniqueSlug(name: string, pid: number): string {
  return `${name}-run-${pid}-${Math.random().toString(36).slice(2, 8)}`;
}

/** How `lease-run` tells its command which leases it holds. */
export const RUN_VARIABLE = "WATCHBILL_LEASES";

/**
 * Who the caller is to the lease `name`: the `lease-run` above it, or else its Claude Code session.
 * Throws a usage error if it is neither and gives no slug.
 */
export function identify(
  name: string,
  chosen: { slug?: string; pid?: number } = {},
  env: NodeJS.ProcessEnv = process.env,
): Claimant {
  checkName("the lease name", name);
  const run = enclosingRun(name, env);
  if (run !== undefined && (chosen.slug ?? run.slug) === run.slug) return run;
  const caller = identifyCaller(env);
  const suffix = slugSuffix(caller);
  const slug = chosen.slug ?? (suffix && name + suffix);
  if (!slug) throw noIdentity(chosen.slug, caller);
  if (chosen.slug !== undefined) checkName("--slug", slug);
  return { name, slug, pid: chosen.pid ?? ownPid(caller) ?? 0, chosenSlug: chosen.slug !== undefined };
}

/** What follows the lease's name in each slug that a session derives. */
export function slugSuffix({ pid, hosted, sessionId }: Caller): string | undefined {
  if (pid === undefined) return undefined;
  return hosted ? sessionId && `-${pid}-${sessionId}` : `-${pid}`;
}

function noIdentity(chosenSlug: string | undefined, { hosted }: Caller): UsageError {
  const underivable = hosted
    ? "CLAUDE_PID is a shared `claude agents` host, and CLAUDE_CODE_SESSION_ID is not usable"
    : "CLAUDE_PID is not set to a process id";
  return new UsageError(
    `cannot tell who is asking: ${chosenSlug === "" ? "--slug is empty" : underivable}`,
    "Without a usable CLAUDE_PID, give the same --slug to every lease verb (--pid is not an identity), " +
      "or run under `lease-cli lease-run`.",
  );
}

export function enclosingRun(name: string, env: NodeJS.ProcessEnv): Claimant | undefined {
  const run = enclosingRuns(env)[safeName(name)];
  if (!isJsonObject(run)) return undefined;
  const { slug, pid, runnerPid } = run;
  if (typeof slug !== "string" || typeof pid !== "number" || typeof runnerPid !== "number") return undefined;
  return { name, slug, pid, runnerPid };
}

/** The value of RUN_VARIABLE for a command that holds this lease as well as those that we hold. */
export function runVariableFor({ name, slug, pid, runnerPid }: Claimant): string {
  return spacedJson({ ...enclosingRuns(process.env), [safeName(name)]: { slug, pid, runnerPid } });
}

function enclosingRuns(env: NodeJS.ProcessEnv): JsonObject {
  try {
    return { ...JSON.parse(env[RUN_VARIABLE] || "{}") };
  } catch {
    throw new UsageError(`${RUN_VARIABLE} is not as lease-run set it`, "Unset it.");
  }
}
