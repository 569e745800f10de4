import { parseJsonForRewrite, spacedJson } from "@watchbill/shared/json";
import { type Decision, decisionSchema } from "@watchbill/shared/schemas/decision";
import { validate } from "@watchbill/shared/validate";
import { fileNameFor } from "../files/table.ts";
import type { Decisions, DecisionWriter, StoredDecision } from "../interface/documents.ts";
import { type Found, unreadableAt } from "../interface/results.ts";
import { reportWritten } from "../written.ts";
import type { Database } from "./client/database.ts";
import { type DocumentRow, Documents } from "./documents.ts";
import { type KeyedRow, parseChecked, readRows, withinLimit } from "./rows.ts";

// This steps from one value to the next in the index, where `distinct` would read every decision.
const DISTINCT_STAMPS = `with recursive stamps as (
    select min(stamp) as stamp from watchbill.documents
    union all
    select (select min(stamp) from watchbill.documents where stamp > stamps.stamp) from stamps where stamp is not null)
  select stamp from stamps where stamp is not null`;

export function decisionRow(
  key: string,
  body: string,
  { state, escalation_id, escalations_dir }: Decision,
): DocumentRow {
  return {
    key,
    body,
    is_open: state === "open",
    about: escalation_id ? fileNameFor(escalation_id) : null,
    stamp: escalations_dir ? JSON.stringify(escalations_dir) : null,
  };
}

export function databaseDecisions(db: Database, keyOf: Decisions["keyOf"]): Decisions {
  const documents = new Documents(db, "decisions");
  const { source } = documents.topic;
  const found = (rows: Promise<KeyedRow[]>): Promise<Found<StoredDecision>> =>
    rows.then(
      (read) =>
        readRows(source, read, ({ key, body }, where) => ({
          key,
          decision: parseChecked(decisionSchema, body, where),
        })),
      (error) => ({ records: [], unreadable: [unreadableAt(source, error)] }),
    );
  const open = (): Promise<Found<StoredDecision>> => found(documents.list("is_open"));
  const about = (id: string): Promise<KeyedRow[]> => documents.list("about = $b", fileNameFor(id));
  return {
    topic: documents.topic,
    isAtomic: true,
    keyOf,
    async get(key): Promise<Decision | undefined> {
      const body = await documents.get(key);
      return body === undefined ? undefined : parseChecked(decisionSchema, body, documents.location(key));
    },
    open,
    async openWithStamps(): ReturnType<Decisions["openWithStamps"]> {
      const [decisions, rows] = await Promise.all([open(), db.query<{ stamp: string }>(DISTINCT_STAMPS)]);
      return { ...decisions, stamps: rows.map(({ stamp }) => JSON.parse(stamp)) };
    },
    about: (ids) => found(Promise.all([...new Set(ids)].map(about)).then((rows) => rows.flat())),
    unlinked: () => found(documents.list("about is null")),
    all: () => found(documents.list()),
    write: (keys, work) =>
      documents.write(keys, async () => {
        const bodies = new Map(
          await Promise.all(keys.map(async (key) => [key, await documents.get(key)] as const)),
        );
        return work(writerOf(db, documents, bodies));
      }),
  };
}

/** `bodies` holds the locked decisions, which are read together however they are then loaded. */
function writerOf(
  db: Database,
  documents: Documents,
  bodies: Map<string, string | undefined>,
): DecisionWriter {
  const fieldsOf = (key: string): object | undefined => {
    const body = bodies.get(key);
    return body === undefined ? undefined : (parseJsonForRewrite(body, documents.location(key)) as object);
  };
  return {
    async load(key): Promise<Decision | undefined> {
      if (!bodies.has(key)) bodies.set(key, await documents.get(key));
      const fields = fieldsOf(key);
      return fields === undefined ? undefined : validate(decisionSchema, fields, documents.location(key));
    },
    async save(changes): Promise<void> {
      const saved = [...changes].map(([key, changed]) => {
        const fields = { ...fieldsOf(key), ...changed };
        const decision = validate(decisionSchema, fields, documents.location(key));
        const body = withinLimit(spacedJson(fields), documents.location(key));
        bodies.set(key, body);
        return { id: decision.id, row: decisionRow(key, body, decision) };
      });
      await documents.save(saved.map(({ row }) => row));
      db.afterCommit(() => reportWritten(saved.map(({ id }) => ["decision", id])));
    },
    async setAside(key): Promise<string> {
      const corrupt = new Documents(db, "corrupt-decisions");
      const name = `${key}.json.corrupt-${db.connection.now()}`;
      await corrupt.save([{ key: name, body: bodies.get(key) }]);
      await documents.save([{ key, body: undefined }]);
      bodies.set(key, undefined);
      return corrupt.location(name);
    },
  };
}
