import type { Scenario } from "../scenario.ts";
import { ASKING_VERBS } from "./asking.ts";
import { DECISIONS } from "./decisions.ts";
import { HOOKS } from "./hooks.ts";
import { LEASES } from "./leases.ts";
import { QUEUE_VERBS } from "./queue.ts";
import { SETUP } from "./setup.ts";
import { SITTING } from "./sitting.ts";
import { TOOLS } from "./tools.ts";
import { WATCH_SHIFT } from "./watch-shift.ts";

export const SCENARIOS: Scenario[] = [
  ...LEASES,
  ...QUEUE_VERBS,
  ...ASKING_VERBS,
  ...HOOKS,
  ...DECISIONS,
  ...SITTING,
  ...WATCH_SHIFT,
  ...TOOLS,
  ...SETUP,
];
