// A project's settings for its work items: what the labels mean, and how long a lease lasts.

import { WatchbillError } from "@watchbill/shared/errors";
import { validate } from "@watchbill/shared/validate";
import * as z from "zod/mini";
import { sameName } from "./shapes.ts";

export interface Roles {
  human: string;
  autonomous: string;
}

export interface LeaseTerm {
  hours: number;
  minutes: number;
}

export interface Binding {
  roles: Roles;
  containerLabel: string;
  term: LeaseTerm;
}

export const DEFAULT_BINDING: Binding = {
  roles: { human: "needs-human", autonomous: "agent-ready" },
  containerLabel: "work-map",
  term: { hours: 24, minutes: 0 },
};

const label = z.nullish(z.string().check(z.trim()));
const hours = z.int().check(z.minimum(0));
const minutes = z.optional(z.int().check(z.minimum(0), z.maximum(59)));

const bindingShape = z.object({
  schema_version: z.string().check(z.regex(/^1\./)),
  provider: z.string(),
  config: z.object({
    lease_ttl_hours: hours,
    lease_ttl_minutes: minutes,
    role_labels: z.optional(z.object({ "human-gated": label, "autonomous-eligible": label })),
    container_label: label,
  }),
});

const overlayShape = z.object({
  config: z.optional(z.object({ lease_ttl_hours: z.optional(hours), lease_ttl_minutes: minutes })),
});

export function parseBinding(value: unknown, path: string): Binding {
  const { provider, config } = validate(bindingShape, value, path);
  checkProvider(provider, path);
  const roles = {
    human: config.role_labels?.["human-gated"] || DEFAULT_BINDING.roles.human,
    autonomous: config.role_labels?.["autonomous-eligible"] || DEFAULT_BINDING.roles.autonomous,
  };
  if (sameName(roles.human, roles.autonomous)) {
    throw new WatchbillError("bad_binding", `${path} gives both roles the label "${roles.human}"`);
  }
  return {
    roles,
    containerLabel: config.container_label || DEFAULT_BINDING.containerLabel,
    term: { hours: config.lease_ttl_hours, minutes: config.lease_ttl_minutes ?? 0 },
  };
}

/** One person's settings may change how long their leases last, but never what the labels mean. */
export function withOverlay(binding: Binding, value: unknown, path: string): Binding {
  const { config } = validate(overlayShape, value, path);
  const { hours, minutes } = binding.term;
  return {
    ...binding,
    term: { hours: config?.lease_ttl_hours ?? hours, minutes: config?.lease_ttl_minutes ?? minutes },
  };
}

export function checkProvider(provider: string, source: string): void {
  if (provider === "github") return;
  throw new WatchbillError(
    "unsupported_provider",
    `${source} names the provider "${provider}"; only github is supported`,
  );
}

/** The label, if any, that keeps an item with a person whatever else it carries. */
export function floorOf(labels: readonly string[]): string | undefined {
  return labels.find((label) =>
    /^(work-class: ?(structural|untrusted-provenance)|provenance: ?(untrusted|signal))$/i.test(label),
  );
}
