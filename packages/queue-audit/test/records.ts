export const hoursAgo = (hours) => new Date(Date.now() - hours * 3_600_000).toISOString();

export function record(id, fields = {}) {
  return {
    id,
    task_id: id.split("-")[1],
    agent_role: "implementer",
    severity: "blocking",
    category: "design_concern",
    summary: `About ${id}`,
    timestamp: hoursAgo(0),
    level: 2,
    ...fields,
  };
}

/** A file map of records in one folder. */
export function stored(folder, ...records) {
  return Object.fromEntries(records.map((one) => [`${folder}/${one.id}.json`, one]));
}
