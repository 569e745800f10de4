import { askSchema } from "@watchbill/shared/schemas/ask";
import { decisionSchema } from "@watchbill/shared/schemas/decision";
import { escalationSchema } from "@watchbill/shared/schemas/escalation";
import { escalationBuilder } from "@watchbill/testkit";

export const FILED_AT = "2026-03-02T09:15:00+00:00";
export const CLOSED_AT = "2026-03-03T10:00:00+00:00";
export const CLOSE = { status: "resolved", resolution: "A: Yes", resolved_at: CLOSED_AT };
export const COLLECTED = { at: CLOSED_AT, by: "an agent", as: "asker" };

export const record = (id, fields) => escalationSchema.parse(escalationBuilder()(id, fields));

export const ask = (fields) =>
  askSchema.parse({
    asker: {
      ...{ host: "laptop", client: "codex", session: "a", subagent: null, pid: null },
      ...{ worktree: "/shop", worktree_id: "0123456789abcdef", branch: "main" },
    },
    fingerprint: "f1",
    keyed: false,
    asked_at: FILED_AT,
    ...fields,
  });

export const answer = (fields) => ({
  wording: { question: "Ship it?", detail: "", options: [{ label: "A", text: "Yes" }], digest: "d1" },
  choices: [{ label: "A", text: "Yes" }],
  note: "",
  resolution: "A: Yes",
  answered_by: "ann",
  surface: "sit",
  answered_at: CLOSED_AT,
  asked_at: FILED_AT,
  replaced: [],
  ...fields,
});

export const decision = (id, fields) =>
  decisionSchema.parse({ id, project: "shop", text: "Ship it?", filed_at: FILED_AT, ...fields });

/** Files a record under the next id of its task. */
export function file(queue, fields = {}, asked = undefined) {
  return queue.write({ task: fields.task_id ?? "7", asks: asked !== undefined }, async (writer) => {
    const id = await writer.nextId();
    await writer.create(record(id, fields), asked);
    return id;
  });
}

export function change(queue, ids, changes) {
  return queue.write({ records: ids }, async (writer) => {
    await writer.load(ids);
    await writer.update(new Map(ids.map((id) => [id, changes])));
  });
}

export const idsOf = (rows) => rows.map(({ id }) => id);
