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

/** The part of the daemon's state that a state file can supply on GitHub. */
export const supervisionShape = z.object({
  issues: z.nullish(z.record(z.string(), recordShape)),
  capabilities: z.nullish(z.array(capabilityShape)),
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
}

export interface Slots extends Pick<State, "cap" | "active" | "waiting" | "pending"> {
  free: number;
}

export function slotsOf({ cap, active, waiting, pending }: State): Slots {
  const free = Math.max(0, cap - new Set([...active, ...waiting, ...pending]).size);
  return { cap, active, waiting, pending, free };
}

export function supervised({
  issues,
  capabilities,
}: Supervision): Pick<State, "records" | "openCapabilities"> {
  return {
    records: new Map(Object.entries(issues ?? {})),
    openCapabilities: (capabilities ?? []).filter(({ status }) => status === "open"),
  };
}

/** Where a message reaches a root's architect, while it runs. */
export function architectTopic(state: State, root: string): string | undefined {
  const claim = state.records.get(root)?.architect?.locator?.claim;
  return claim ? `notifications.role.${claim}` : undefined;
}
