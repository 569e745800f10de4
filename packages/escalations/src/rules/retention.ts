import { DAY } from "@watchbill/shared/time";

/** How long `prune` keeps a closed record whole, as an orchestrator does. */
export const RETENTION: number = 30 * DAY;
