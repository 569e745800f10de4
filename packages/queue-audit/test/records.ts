import { escalationBuilder } from "@watchbill/testkit";

export const hoursAgo = (hours) => new Date(Date.now() - hours * 3_600_000).toISOString();

export const record = escalationBuilder((id) => ({
  agent_role: "implementer",
  category: "design_concern",
  summary: `About ${id}`,
  timestamp: hoursAgo(0),
  level: 2,
}));

/** A file map of records in one folder. */
export function stored(folder, ...records) {
  return Object.fromEntries(records.map((one) => [`${folder}/${one.id}.json`, one]));
}
