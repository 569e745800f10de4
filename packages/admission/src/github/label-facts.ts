// What an issue's labels say beyond its status and priority, including those that `attend-queue` sets.
import { floorOf } from "@watchbill/github/binding";
import { hasName } from "@watchbill/github/shapes";
import type { Facts } from "../issue.ts";

export interface LabelNames {
  handOver: string;
  /** Marks an issue as ready for workers. Undefined where that label is the hand-over label itself. */
  ready: string | undefined;
  design: readonly string[];
}

export function withLabelFacts(facts: Facts, names: LabelNames): Facts {
  const { labels, status } = facts;
  const isReady = names.ready !== undefined && hasName(labels, names.ready);
  const design =
    names.design.find((label) => hasName(labels, label)) ?? (isReady ? floorOf(labels) : undefined);
  const route = labels.find((label) => /^route:/i.test(label));
  return {
    ...facts,
    // Any other status, such as backlog, is somebody's choice and stands.
    status: isReady && (status === "unset" || status === "ready") ? "todo" : status,
    openDesign: design && `it carries the ${design} label`,
    route: route && `it carries the ${route} label`,
  };
}
