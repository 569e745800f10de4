import { fleetRoot } from "@watchbill/shared/fleet";
import { spacedJson } from "@watchbill/shared/json";
import { findProjectRoot } from "@watchbill/shared/project/root";
import { openFiles } from "../../files/storage.ts";
import type { Unreadable, Warn } from "../../interface/results.ts";
import type { Storage } from "../../interface/storage.ts";
import { Connection } from "../client/connection.ts";
import { Database } from "../client/database.ts";
import { DOCUMENT_COLUMNS } from "../documents.ts";
import { databasePreparations } from "../preparations.ts";
import { DatabaseQueues } from "../queues.ts";
import { folderTime, ThisHost } from "../this-host.ts";
import { Copier } from "./copier.ts";
import { readDocuments } from "./import-documents.ts";
import { importQueue } from "./import-queue.ts";
import { moveDocument, replaceQueueIds } from "./queue-ids.ts";

export interface Imported {
  database: string;
  copied: { records: number; documents: number; preparations: number; leases: number };
  /** Not copied, since the database has something else under that id, or they refer to such a record. */
  clashes: { in: string; id: string }[];
  /** Not copied, since the team has its own: the ledger, a handover, a list of pushes. */
  superseded: { in: string; id: string }[];
  /** Queues that an orchestrator owns, or that belong to no project. */
  left_in_files: string[];
  unreadable: Unreadable[];
}

interface Import {
  copier: Copier;
  files: Storage;
  /** Each imported folder's queue in the database. */
  queueIds: Map<string, string>;
  result: Imported;
}

const DOCUMENT = "select body from watchbill.documents where kind = $a and key = $b";

/** Copies this host's files into the database, and leaves them as they are. */
export async function importFiles(url: string, warn: Warn, root: string = fleetRoot()): Promise<Imported> {
  const connection = new Connection(url, { patient: true });
  const db = new Database(connection);
  const host = new ThisHost({ root, warn }, connection.address);
  const files = openFiles(warn, root);
  const { records: queues, unreadable, projectRoots } = await files.queues.search({});
  const copied = { records: 0, documents: 0, preparations: 0, leases: 0 };
  const result: Imported = {
    database: connection.address,
    copied,
    clashes: [],
    superseded: [],
    left_in_files: [],
    unreadable,
  };
  const job: Import = { copier: new Copier(db), files, queueIds: new Map(), result };
  const times = new Map(queues.map(({ id }) => [id, folderTime(id)]));
  const unfinished = new Map<string, string[]>();

  for (const from of queues) {
    if (from.orchestrated || from.kind === "reconciliation" || from.projectRoot === undefined) {
      result.left_in_files.push(from.id);
      continue;
    }
    // WATCHBILL_PROJECT names the project that we are in, and must not make one of them all.
    const env = from.projectRoot === findProjectRoot() ? process.env : {};
    const to = new DatabaseQueues(db, host, files.queues).ofProject(
      from.projectRoot,
      from.kind === "prompts",
      env,
    );
    const done = await importQueue(job.copier, from, { dir: from.id, fleet: host.fleet }, to);
    job.queueIds.set(from.id, to.id);
    unfinished.set(from.id, done.unfinished);
    copied.records += done.copied;
    for (const id of done.clashes) result.clashes.push({ in: from.id, id });
    unreadable.push(...done.unreadable);
  }
  await importDocuments(job, root);
  await importPreparations(job, projectRoots);
  await importLeases(job);
  for (const [folder, queue] of job.queueIds)
    await host.imports.put(folder, {
      queue,
      folder_time: times.get(folder) ?? 0,
      unfinished: unfinished.get(folder),
    });
  await connection.close();
  return result;
}

function isClash({ files, result }: Import, [queue = "", id]: readonly string[]): boolean {
  return result.clashes.some((clash) => clash.id === id && clash.in === files.queues.normalId(queue));
}

async function importDocuments(job: Import, root: string): Promise<void> {
  const { copier, queueIds, result } = job;
  for (const [kind, read] of readDocuments(root, queueIds, result.unreadable)) {
    const documents = read.map((one) => ({
      ...one,
      kind,
      ...moveDocument(kind, one, queueIds),
      stamp: one.stamp && replaceQueueIds(one.stamp, queueIds),
    }));
    await copier.db.write([{ name: `import ${kind}` }], async () => {
      const { fresh: free, clashing } = await copier.sort(kind, documents, DOCUMENT);
      // Two clones of one project each have a row for what is now one queue.
      const byKey = new Map(free.map((one) => [one.key, one]));
      const misplaced = free.filter(
        (one) => byKey.get(one.key) !== one || (one.refersTo && isClash(job, one.refersTo)),
      );
      const fresh = free.filter((one) => !misplaced.includes(one));
      await copier.insert(
        DOCUMENT_COLUMNS,
        fresh.map((one) => ({ is_open: false, ...one })),
        "insert into watchbill.documents select *, null from given",
      );
      await copier.remember(kind, fresh);
      result.copied.documents += fresh.length;
      for (const { key } of [...clashing, ...misplaced])
        result[kind === "decisions" ? "clashes" : "superseded"].push({ in: kind, id: key });
    });
  }
}

async function importPreparations(job: Import, projectRoots: readonly string[]): Promise<void> {
  const { copier, files, queueIds, result } = job;
  const { records, unreadable } = await files.preparations.read(projectRoots);
  result.unreadable.push(...unreadable);
  const sources = records
    .filter(
      ({ item }) =>
        !isClash(job, item.slice(1)) &&
        !result.clashes.some(
          (clash) => clash.in === "decisions" && clash.id === files.decisions.keyOf(item[1]),
        ),
    )
    .map((preparation) => ({ key: "", body: replaceQueueIds(JSON.stringify(preparation), queueIds) }));
  await copier.db.write([{ name: "import preparations" }], async () => {
    const { fresh } = await copier.sort("preparations", sources, DOCUMENT);
    if (fresh.length === 0) return;
    const store = databasePreparations(copier.db, files.preparations);
    await store.update(store.locate(""), (stored) => [
      ...fresh.map(({ body }) => JSON.parse(body)),
      ...stored,
    ]);
    await copier.remember("preparations", fresh);
    result.copied.preparations = fresh.length;
  });
}

/** A lease that the database has ever had stays as it is there. */
async function importLeases({ copier, files, result }: Import): Promise<void> {
  const { records, unreadable } = await files.leases.list();
  result.unreadable.push(...unreadable);
  const rows = records.flatMap(({ name, body, token = 1, age }) =>
    body ? { name, body: spacedJson(body), token, age } : [],
  );
  const copied = await copier.db.withRows(
    "name text, body text, token bigint, age float8",
    rows,
    "insert into watchbill.leases select name, body, token, watchbill.now() - age from given on conflict do nothing returning name",
  );
  result.copied.leases = copied.length;
}
