import { needsPostgres, type TestDatabase } from "@watchbill/testkit/test-postgres";
import { beforeAll, expect, test } from "vitest";
import { host, inSession, QUEUE } from "./helpers.ts";

const [OWN, OTHERS, ANSWERED] = ["esc-ask-1", "esc-ask-2", "esc-ask-3"];
const WITHDRAWAL = {
  status: "dismissed",
  resolution: "Withdrawn by its asker.",
  resolved_by: "asker",
  resolution_action: "close_only",
  resolution_class: "benign",
};

const merged = (fields) => `(body::jsonb || '${JSON.stringify(fields)}')::text`;
const change = (table, id, fields, more = "") =>
  `update watchbill.${table} set body = ${merged(fields)} ${more} where id = '${id}'`;
const file = (body, columns = "null, false") =>
  `insert into watchbill.records select queue, 'esc-x-1', ${body}, ${columns} from watchbill.records where id = '${OWN}'`;
const fileWith = (fields, columns) => file(merged({ id: "esc-x-1", ...fields }), columns);
const CLOSED = ", closed_at = 1";

const REFUSED = {
  answering: change("records", OWN, { status: "resolved", resolution: "Yes" }, CLOSED),
  "answering in the text alone": change("records", OWN, { status: "resolved", resolution: "Yes" }),
  "answering with a second key": `update watchbill.records set body = rtrim(body, '}') || ', "st\\u0061tus": "resolved"}' where id = '${OWN}'`,
  "closing in the column alone": change("records", OWN, {}, CLOSED),
  "a withdrawal that says yes": change("records", OWN, { ...WITHDRAWAL, resolution: "Yes" }, CLOSED),
  "a withdrawal that is resolved": change("records", OWN, { ...WITHDRAWAL, status: "resolved" }, CLOSED),
  "a withdrawal in a person's name": change(
    "records",
    OWN,
    { ...WITHDRAWAL, resolved_by: "operator" },
    CLOSED,
  ),
  "a withdrawal that grants files": change("records", OWN, { ...WITHDRAWAL, granted_files: ["a"] }, CLOSED),
  "withdrawing another's question": change("records", OTHERS, WITHDRAWAL, CLOSED),
  "rewording its own question": change("records", OWN, { summary: "Keep it?" }),
  "swapping another's options": change("records", OTHERS, { options: ["No", "Yes"] }),
  amending: change("records", OWN, { amendments: [{ summary: "Keep it?" }] }),
  "lowering another's severity": change("records", OTHERS, { severity: "info" }),
  "changing an answer": change("records", ANSWERED, { resolution: "Yes" }),
  reopening: change("records", ANSWERED, { status: "pending" }, ", closed_at = null"),
  "taking a record": `update watchbill.records set filed_by = 'agent' where id = '${OTHERS}'`,
  "renaming a record": `update watchbill.records set id = 'esc-x-1' where id = '${OWN}'`,
  "deleting a record": "delete from watchbill.records",
  "filing an answered record": fileWith({ status: "resolved", resolution: "Yes" }, "1, false"),
  "filing one that is answered in its text": fileWith({ status: "resolved" }),
  "filing a cluster of others' questions": fileWith({ members: [OTHERS] }),
  "filing under another's id": file(merged({ id: OTHERS })),
  "filing as another": fileWith({}, "null, false, false, 'other_agent'"),
  "becoming the asker": change("asks", OTHERS, { asker: { host: "mine" } }),
  "handing over its own ask": change("asks", OWN, { asker: { host: "theirs" } }),
  "pointing an ask at another record": `update watchbill.asks set id = '${OTHERS}' where id = '${OWN}'`,
  "hiding its open ask": change("asks", OWN, { collected: {} }, ", is_open = false"),
  "deleting an ask": "delete from watchbill.asks",
  "writing an answer": `insert into watchbill.answers values ('${QUEUE}', '${OWN}', '{}')`,
  "rewriting an answer": "update watchbill.answers set body = '{}'",
  "writing the ledger": "insert into watchbill.documents values ('sitting', 'ledger', '{}')",
  "writing a preparation": "insert into watchbill.documents values ('sitting', 'preparation', '{}')",
  "writing a decision": "insert into watchbill.documents values ('decisions', 'new', '{}')",
  "deleting a decision": "delete from watchbill.documents where kind = 'decisions'",
  "turning a session into a decision":
    "update watchbill.documents set kind = 'decisions' where filed_by = 'agent'",
  "ending another's session": "update watchbill.documents set body = '{}' where filed_by = 'other_agent'",
  "lowering a token": "update watchbill.leases set token = 1",
  "turning the checks off": "alter table watchbill.records disable trigger agents",
};

needsPostgres("an agent's host", (newDatabase) => {
  let db: TestDatabase;
  beforeAll(async () => {
    db = await newDatabase();
  });

  test("asks, waits, collects, withdraws, reports and holds leases, but cannot resolve", async () => {
    const [agent, other, person] = ["agent", "other_agent", "person"].map((login) => host(db.url(login)));
    const succeeds = async (who, command, session = "mine") => {
      const result = await who.run(command, [], inSession(session));
      expect(result).toMatchObject({ exitCode: 0, stderr: expect.not.stringMatching(/WARNING/) });
      return result.json;
    };
    await succeeds(agent, "watchbill ask Drop? --option Yes --option No --severity info");
    await succeeds(agent, "watchbill ask Drop? --option Yes --option No --severity urgent");
    await succeeds(other, "watchbill ask Drop? --option Yes --option No", "theirs");
    await succeeds(agent, "watchbill ask Push?");
    await succeeds(person, `escalation-queue resolve ${ANSWERED} --resolution No`);
    expect((await succeeds(agent, `watchbill wait ${ANSWERED}`)).resolution).toBe("No");
    expect((await succeeds(agent, "watchbill ask Push?")).id).toBe("esc-ask-4");
    await succeeds(agent, "watchbill withdraw esc-ask-4");
    await succeeds(agent, "lease-cli lease-claim --name w --json");
    await db.sql("insert into watchbill.documents values ('decisions', 'd', '{}')");
    expect((await agent.run(`escalation-queue resolve ${OWN} --resolution Yes`)).json.code).toBe(
      "not_permitted",
    );
    expect(await succeeds(other, `escalation-queue show ${OWN}`)).toMatchObject({
      status: "pending",
      severity: "urgent",
    });
  });

  test("may file and withdraw by its own SQL", async () => {
    await db.sql(`begin; ${fileWith({})}; ${change("records", OWN, WITHDRAWAL, CLOSED)}; rollback`, "agent");
    expect(await db.sql("select count(*) from watchbill.records where closed_at is null", "agent")).toBe("2");
  });

  test.for(Object.entries(REFUSED))("is refused %s", async ([, statement]) => {
    await expect(db.sql(statement, "agent")).rejects.toThrow(/may not|permission denied|must be owner/);
  });

  test("cannot read another's prompts", async () => {
    const prompts = `${QUEUE}#prompts`;
    await db.sql(
      `insert into watchbill.queues values ('${prompts}', 'shop');
      insert into watchbill.records values ('${prompts}', 'esc-p-1', '{"id": "esc-p-1", "status": "pending"}')`,
      "other_agent",
    );
    const seenBy = (login) =>
      db.sql(`select count(*) from watchbill.records where queue = '${prompts}'`, login);
    expect(await Promise.all(["agent", "other_agent", "person"].map(seenBy))).toEqual(["0", "1", "1"]);
  });
});
