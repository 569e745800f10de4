/** A ledger, a preparation store or a digest holds every item of a fleet, so the limit for one record is too low. */
export const MAX_STORE_BYTES: number = 256 * 1024 * 1024;
