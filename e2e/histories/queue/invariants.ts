// Each invariant compares what callers were told with one another and with the store, and yields what is wrong.

import type { Violation } from "../history.ts";
import type { Event } from "../operation.ts";
import type { Escalation, Stored } from "../store.ts";
import type { Model } from "./model.ts";
import type { QueueOperation } from "./operations.ts";

export interface Evidence {
  /** It has this burst's acknowledgements, and the store from before it. */
  model: Model;
  events: readonly Event<QueueOperation>[];
  stored: Stored;
}

const STATE_AFTER: Record<string, string> = { resolved: "answered", dismissed: "dropped" };

const find = ({ escalations }: Stored, id: string): Escalation | undefined =>
  escalations.find((record) => record.id === id);
const isClosed = (record: Escalation | undefined): boolean =>
  record !== undefined && record.status !== "pending";
const repeated = <T>(values: readonly T[]): T[] => values.filter((value, at) => values.indexOf(value) < at);

export const INVARIANTS = {
  *"one holder a lease"({ model: { holders }, stored: { leaseHolder } }) {
    for (const slug of holders) {
      if (slug !== leaseHolder) yield `${slug} was told that it holds the lease, but ${leaseHolder} does`;
    }
  },

  *"no id twice"({ model, stored }) {
    for (const id of repeated(model.all("issued").map(({ id }) => id))) yield `${id} was issued twice`;
    for (const id of repeated(stored.escalations.map(({ id }) => id))) yield `${id} has two files`;
    for (const { id, summary } of model.all("issued")) {
      const held = find(stored, id)?.summary;
      if (held !== summary) yield `${id} was issued for ${summary}, but holds ${held}`;
    }
    const numbered = new Map<number, string>();
    for (const { id, number } of model.all("numbered")) {
      if ((numbered.get(number) ?? id) !== id)
        yield `number ${number} meant ${numbered.get(number)} and ${id}`;
      numbered.set(number, id);
    }
  },

  *"no pin closed unacknowledged"({ model, events, stored }) {
    for (const { id, by } of model.all("pinned")) {
      if (!find(stored, id)?.pin_declared_by.includes(by)) yield `${id} lost the pin of ${by}`;
    }
    const waived = events.flatMap(({ operation }) => operation.waives ?? []);
    for (const record of stored.escalations) {
      const { id, pin_declared_by } = record;
      const justClosed = isClosed(record) && !isClosed(find(model.stored, id));
      if (justClosed && pin_declared_by.length > 0 && !waived.includes(id)) yield `the pin ${id} was closed`;
    }
  },

  *"no decision reaped while its escalation is pending"({ model, stored }) {
    for (const { id, escalation_id, state } of stored.decisions) {
      const status = find(stored, escalation_id)?.status ?? "missing";
      if (state !== "open" && state !== STATE_AFTER[status])
        yield `${id} is ${state}; its escalation is ${status}`;
    }
    for (const { decision, state } of model.all("reaped")) {
      const found = stored.decisions.find(({ id }) => id === decision)?.state;
      if (found !== state) yield `${decision} was reaped as ${state}, but is ${found}`;
    }
  },

  *"one answer a question"({ model, stored }) {
    const settled = model.stored.escalations
      .filter(isClosed)
      .map(({ id, resolution }) => ({ id, text: resolution }));
    for (const { id, text } of [...model.all("answered"), ...settled]) {
      const record = find(stored, id);
      if (!isClosed(record) || record?.resolution !== text) {
        yield `${id} was answered with ${text}, but is ${record?.status} with ${record?.resolution}`;
      }
    }
    for (const { id, escalation_id, closing_evidence } of stored.decisions) {
      const text = find(stored, escalation_id)?.resolution;
      if (closing_evidence && !closing_evidence.endsWith(`\n${text}`)) yield `${id} does not record ${text}`;
    }
  },

  *"no question lost"({ model, stored }) {
    const onRecord = stored.decisions.map(({ escalation_id }) => escalation_id);
    for (const id of repeated(onRecord)) yield `${id} has two decisions`;
    for (const id of stored.excluded) if (!onRecord.includes(id)) yield `${id} is excluded, with no decision`;
    for (const { id } of model.stored.escalations) if (!find(stored, id)) yield `${id} has vanished`;
    for (const { id } of model.all("parked")) if (!stored.excluded.includes(id)) yield `${id} lost its park`;
    for (const { id, members } of model.all("clustered")) {
      const kept = find(stored, id)?.members;
      for (const member of members) if (!kept?.includes(member)) yield `${id} lost its member ${member}`;
    }
    for (const { id } of model.all("answered")) {
      const waiting = find(stored, id)?.members.filter((member) => !isClosed(find(stored, member))) ?? [];
      for (const member of waiting) yield `the answer to ${id} did not reach its member ${member}`;
    }
  },

  *"one command at a time under a lease"({ model }) {
    const runs = model.all("ran");
    for (const { token, isAlone } of runs) if (!isAlone) yield `the command with token ${token} had company`;
    for (const token of repeated(runs.map(({ token }) => token))) yield `two commands had token ${token}`;
  },
} satisfies Record<string, (evidence: Evidence) => Iterable<string>>;

export function violationsIn(evidence: Evidence): Violation[] {
  return Object.entries(INVARIANTS).flatMap(([invariant, check]) =>
    Array.from(check(evidence), (detail) => ({ invariant, detail })),
  );
}
