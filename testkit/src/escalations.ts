type Fields = Record<string, unknown>;

/** Makes a builder of pending records as another program leaves them, with a suite's own defaults. */
export function escalationBuilder(
  defaults: (id: string) => Fields = () => ({}),
): (id: string, fields?: Fields) => Fields {
  return (id, fields = {}) => ({
    id,
    task_id: id.split("-")[1],
    agent_role: "coder",
    severity: "blocking",
    category: "task_failure",
    summary: `Trouble in ${id}`,
    timestamp: "2026-03-02T09:15:00+00:00",
    ...defaults(id),
    ...fields,
  });
}
