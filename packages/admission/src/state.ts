import { ellipsize, oneLine } from "@watchbill/shared/text";
import * as z from "zod/mini";

/** The rules compare these, and a state file may be typed by hand. */
const word = z.string().check(z.trim(), z.toLowerCase());

const recordShape = z.object({
  phase: word,
  holdReason: z.nullish(word),
  /** Its root, from daemons that say. */
  tree: z.nullish(z.string()),
  architect: z.nullish(
    z.object({
      session: z.nullish(z.string()),
      state: z.nullish(word),
      locator: z.nullish(z.object({ claim: z.nullish(z.string()) })),
    }),
  ),
});

const capabilityShape = z.object({
  name: z.string(),
  status: word,
  detail: z.nullish(z.string()),
  configLine: z.nullish(z.string()),
});

const pauseShape = z.object({ since: z.nullish(z.string()), reason: z.nullish(z.string()) });

/** The part of the daemon's state that a state file can supply on GitHub. */
export const supervisionShape = z.object({
  issues: z.nullish(z.record(z.string(), recordShape)),
  capabilities: z.nullish(z.array(capabilityShape)),
  paused: z.nullish(pauseShape),
});

export type Supervision = z.output<typeof supervisionShape>;
export type IssueRecord = z.output<typeof recordShape>;
export type Capability = z.output<typeof capabilityShape>;

export interface State {
  cap: number;
  active: readonly string[];
  waiting: readonly string[];
  /** Handed over, and not yet admitted or queued by the daemon. */
  pending: readonly string[];
  /** The roots whose trees own their children. */
  trees: readonly string[];
  records: ReadonlyMap<string, IssueRecord>;
  openCapabilities: readonly Capability[];
  /** Present while the project is paused, when nothing may be taken. */
  paused?: z.output<typeof pauseShape>;
}

export interface Slots extends Pick<State, "cap" | "active" | "waiting" | "pending" | "paused"> {
  free: number;
}

export function slotsOf({ cap, active, waiting, pending, paused }: State): Slots {
  const free = paused ? 0 : Math.max(0, cap - new Set([...active, ...waiting, ...pending]).size);
  return { cap, active, waiting, pending, free, paused };
}

export function whyNoSlot({ cap, paused }: Slots): string {
  if (paused === undefined) return `no slot of ${cap} is free`;
  return `the project is paused${paused.reason ? `: ${ellipsize(oneLine(paused.reason), 200)}` : ""}`;
}

export function supervised({
  issues,
  capabilities,
  paused,
}: Supervision): Pick<State, "records" | "openCapabilities" | "paused"> {
  return {
    records: new Map(Object.entries(issues ?? {})),
    openCapabilities: (capabilities ?? []).filter(({ status }) => status === "open"),
    paused: paused ?? undefined,
  };
}

/** Where a message reaches a root's architect, while it runs. */
export function architectTopic(state: State, root: string): string | undefined {
  const claim = state.records.get(root)?.architect?.locator?.claim;
  return claim ? `notifications.role.${claim}` : undefined;
}
