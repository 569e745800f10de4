/**
 * Leases, for the other tools. Each takes a `Leases`: a context's `storage.leases`, or `hostLeases()`.
 *
 * - Fill a role from a long-running process: `whileHolding(leases, name, work)`.
 * - Keep a session's: `confirmLease(leases, identify(name), RENEW_EVERY)`, at least that often.
 * - Which does this session hold? `callerLeases(leases)`, compared by `safeName(name)`.
 * - Who holds what? `listLeases(leases)`, with `stateOf(lease)`.
 */
export { safeName } from "@watchbill/storage/interface/leases";
export { claimLease } from "./claiming.ts";
export { type Change, confirmLease, RENEW_EVERY, releaseLease, renewLease } from "./holding.ts";
export { type Claimant, identify, isOwner } from "./identity.ts";
export { pause } from "./keeping.ts";
export { callerLeases, listLeases, readLease } from "./listing.ts";
export { describeContention, describeHolder, describeTakeover } from "./messages.ts";
export { type Lease, type LeaseState, type Liveness, stateOf } from "./staleness.ts";
export { type Holding, type HoldOptions, whileHolding } from "./while-holding.ts";
