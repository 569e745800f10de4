/**
 * Leases, for the other tools.
 *
 * - Keep one: `const me = identify(name)`, then `await renewLease(me)` every RENEW_EVERY.
 * - Which does this session hold? `callerLeases()`, compared by `safeName(name)`.
 * - Who holds what? `listLeases()`, with `stateOf(lease, now)`.
 */
export { type Change, RENEW_EVERY, renewLease } from "./holding.ts";
export { type Claimant, identify } from "./identity.ts";
export { callerLeases, type LeaseListing, listLeases } from "./listing.ts";
export { describeHolder } from "./messages.ts";
export { safeName } from "./names.ts";
export { type Lease, type LeaseState, type Liveness, stateOf } from "./staleness.ts";
export { LeaseStore } from "./store.ts";
