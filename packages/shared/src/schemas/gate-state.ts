import * as z from "zod/mini";

// An entry's fields are not checked: a missing key field is empty, and an unreadable time has expired.
const entries = z._default(z.array(z.record(z.string(), z.unknown())), () => []);

/** `b3-state.json`: the unattended fixes that were launched, and the merges charged to the daily cap. */
export const gateStateSchema = z.looseObject({ launches: entries, charges: entries });

export type GateState = z.output<typeof gateStateSchema>;
