import type { Stored } from "../store.ts";

/** Something that a process told its caller, and that the caller may now rely on. */
export type Acknowledgement =
  | { kind: "holds"; slug: string }
  /** A repeat that was folded into another record uses up an id, and has no summary. */
  | { kind: "issued"; id: string; summary?: string }
  | { kind: "numbered"; id: string; number: number }
  | { kind: "clustered"; id: string; members: string[] }
  | { kind: "pinned"; id: string; by: string }
  | { kind: "parked"; id: string; decision: string }
  | { kind: "answered"; id: string; text: string }
  | { kind: "ran"; token: number; isAlone: boolean }
  | { kind: "reaped"; decision: string; state: string };

type OfKind<Kind> = Extract<Acknowledgement, { kind: Kind }>;

/** What the callers in a history are entitled to believe. */
export class Model {
  /** As the last burst left it. */
  stored: Stored = { escalations: [], decisions: [], excluded: [], leaseHolder: undefined };
  /** Who was told that they hold the lease, and has neither let it lapse nor begun to release it. */
  readonly holders: Set<string> = new Set();
  readonly #acknowledged: Acknowledgement[] = [];

  accept(acknowledgement: Acknowledgement): void {
    if (acknowledgement.kind === "holds") this.holders.add(acknowledgement.slug);
    this.#acknowledged.push(acknowledgement);
  }

  all<Kind extends Acknowledgement["kind"]>(kind: Kind): OfKind<Kind>[] {
    return this.#acknowledged.filter((one): one is OfKind<Kind> => one.kind === kind);
  }

  numberOf(id: string): number | undefined {
    return this.all("numbered").find((one) => one.id === id)?.number;
  }
}
