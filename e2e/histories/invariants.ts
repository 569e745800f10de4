// Each invariant compares what callers were told with one another and with the files, and yields what is wrong.
import type { Escalation, Files } from "./files.ts";
import type { Model } from "./model.ts";
import type { Event } from "./scheduler.ts";

export interface Evidence {
  /** It has this burst's acknowledgements, and the files from before it. */
  model: Model;
  events: readonly Event[];
  files: Files;
}

const STATE_AFTER: Record<string, string> = { resolved: "answered", dismissed: "dropped" };

/** What a caller may be told for losing a race. Anything else, such as a lock timing out, is a fault. */
const REFUSALS = new Set([
  ...["not_pending", "already_closed", "already_parked", "declared_pin_refused", "closed_elsewhere"],
  ...["done", "standing", "changed", "not_shown", "unknown_item", "out_of_sight", "decision_closed"],
]);

const find = ({ escalations }: Files, id: string): Escalation | undefined =>
  escalations.find((record) => record.id === id);
const isClosed = (record: Escalation | undefined): boolean =>
  record !== undefined && record.status !== "pending";
const repeated = <T>(values: readonly T[]): T[] => values.filter((value, at) => values.indexOf(value) < at);

export const INVARIANTS = {
  *"one holder a lease"({ model: { holders }, files: { leaseHolder } }) {
    for (const slug of holders) {
      if (slug !== leaseHolder) yield `${slug} was told that it holds the lease, but ${leaseHolder} does`;
    }
  },

  *"no id twice"({ model, files }) {
    for (const id of repeated(model.all("issued").map(({ id }) => id))) yield `${id} was issued twice`;
    for (const id of repeated(files.escalations.map(({ id }) => id))) yield `${id} has two files`;
    for (const { id, summary } of model.all("issued")) {
      const stored = find(files, id)?.summary;
      if (stored !== summary) yield `${id} was issued for ${summary}, but holds ${stored}`;
    }
    const numbered = new Map<number, string>();
    for (const { id, number } of model.all("numbered")) {
      if ((numbered.get(number) ?? id) !== id)
        yield `number ${number} meant ${numbered.get(number)} and ${id}`;
      numbered.set(number, id);
    }
  },

  *"no pin closed unacknowledged"({ model, events, files }) {
    for (const { id, by } of model.all("pinned")) {
      if (!find(files, id)?.pin_declared_by.includes(by)) yield `${id} lost the pin of ${by}`;
    }
    const waived = events.flatMap(({ operation }) => operation.waives ?? []);
    for (const record of files.escalations) {
      const { id, pin_declared_by } = record;
      const justClosed = isClosed(record) && !isClosed(find(model.files, id));
      if (justClosed && pin_declared_by.length > 0 && !waived.includes(id)) yield `the pin ${id} was closed`;
    }
  },

  *"no decision reaped while its escalation is pending"({ model, files }) {
    for (const { id, escalation_id, state } of files.decisions) {
      const status = find(files, escalation_id)?.status ?? "missing";
      if (state !== "open" && state !== STATE_AFTER[status])
        yield `${id} is ${state}; its escalation is ${status}`;
    }
    for (const { decision, state } of model.all("reaped")) {
      const stored = files.decisions.find(({ id }) => id === decision)?.state;
      if (stored !== state) yield `${decision} was reaped as ${state}, but is ${stored}`;
    }
  },

  *"one answer a question"({ model, files }) {
    const settled = model.files.escalations
      .filter(isClosed)
      .map(({ id, resolution }) => ({ id, text: resolution }));
    for (const { id, text } of [...model.all("answered"), ...settled]) {
      const record = find(files, id);
      if (!isClosed(record) || record?.resolution !== text) {
        yield `${id} was answered with ${text}, but is ${record?.status} with ${record?.resolution}`;
      }
    }
    for (const { id, escalation_id, closing_evidence } of files.decisions) {
      const text = find(files, escalation_id)?.resolution;
      if (closing_evidence && !closing_evidence.endsWith(`\n${text}`)) yield `${id} does not record ${text}`;
    }
  },

  *"no question lost"({ model, files }) {
    const onRecord = files.decisions.map(({ escalation_id }) => escalation_id);
    for (const id of repeated(onRecord)) yield `${id} has two decisions`;
    for (const id of files.excluded) if (!onRecord.includes(id)) yield `${id} is excluded, with no decision`;
    for (const { id } of model.files.escalations) if (!find(files, id)) yield `${id} has vanished`;
    for (const { id } of model.all("parked")) if (!files.excluded.includes(id)) yield `${id} lost its park`;
    for (const { id, members } of model.all("clustered")) {
      const kept = find(files, id)?.members;
      for (const member of members) if (!kept?.includes(member)) yield `${id} lost its member ${member}`;
    }
    for (const { id } of model.all("answered")) {
      const waiting = find(files, id)?.members.filter((member) => !isClosed(find(files, member))) ?? [];
      for (const member of waiting) yield `the answer to ${id} did not reach its member ${member}`;
    }
  },

  *"no failure but a refusal"({ events }) {
    for (const { operation, result, fault } of events) {
      if (result.signal !== null && result.signal === fault?.signal) continue;
      const output = result.stdout === "" ? {} : result.json;
      const codes = [output, ...(output.results ?? []), ...(output.ask_back ?? [])].flatMap(
        ({ code }) => code ?? [],
      );
      const isRefusal = codes.length > 0 && codes.every((code) => REFUSALS.has(code));
      const warned = /cannot|fault|skipped|left out/.test(result.stderr);
      if (warned || (result.exitCode !== 0 && !isRefusal)) yield `${operation.argv[1]} failed`;
    }
  },
} satisfies Record<string, (evidence: Evidence) => Iterable<string>>;

export type Invariant = keyof typeof INVARIANTS;

export interface Violation {
  invariant: string;
  detail: string;
}

export function violationsIn(evidence: Evidence): Violation[] {
  return Object.entries(INVARIANTS).flatMap(([invariant, check]) =>
    Array.from(check(evidence), (detail) => ({ invariant, detail })),
  );
}
