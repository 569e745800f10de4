import { utimesSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "@watchbill/shared/errors";
import { canonicalPath, ensureFolder, hasEntries, replaceFile, syncFolder } from "@watchbill/shared/files";
import { fleetRoot } from "@watchbill/shared/fleet";
import { spacedJson } from "@watchbill/shared/json";
import { findProjectRoot } from "@watchbill/shared/project/root";
import { askSchema } from "@watchbill/shared/schemas/ask";
import type { Row, TransactionSql } from "postgres";
import { MAX_STORE_BYTES } from "../../files/limits.ts";
import { answersFolder } from "../../files/queue/answers.ts";
import { saveAsks } from "../../files/queue/asks.ts";
import { KEPT_HISTORY } from "../../files/queue/history.ts";
import { archiveFolderFor } from "../../files/queue/layout.ts";
import { FileQueue } from "../../files/queue/queue.ts";
import { promptsPath } from "../../files/queues/locate.ts";
import { ownQueuePath } from "../../files/queues/own-queue.ts";
import type { Fleet } from "../../files/storage.ts";
import { checkId, readableName } from "../../interface/ids.ts";
import type { Warn } from "../../interface/results.ts";
import { Connection } from "../client/connection.ts";
import { PREPARATION_INDEX } from "../preparations.ts";
import { isPromptsId, nameProject, promptsIdOf } from "../queue/names.ts";
import { parseChecked } from "../rows.ts";
import { ThisHost } from "../this-host.ts";
import { moveDocument } from "./queue-ids.ts";

const ROWS_AT_ONCE = 1000;

export interface Exported {
  database: string;
  fleet_root: string;
  queues: number;
  records: number;
  documents: number;
  leases: number;
}

/** `name` comes from the database, so it is checked before it becomes part of a path. */
type Save = (folder: string, name: string, text: string) => void;

/** Writes one moment of the database as a fleet root, in a folder that is new or empty. */
export async function exportFiles(
  url: string,
  folder: string,
  warn: Warn,
  hostRoot: string = fleetRoot(),
): Promise<Exported> {
  const fleet: Fleet = { root: canonicalPath(folder), warn };
  if (hasEntries(fleet.root)) throw new UsageError(`${fleet.root} is not empty`, "Name a new folder.");
  const connection = new Connection(url, { patient: true });
  const host = new ThisHost({ root: hostRoot, warn }, connection.address);
  const written = new Set<string>();
  const save: Save = (parent, name, text) => {
    if (!written.has(parent)) ensureFolder(parent, 0o700);
    written.add(parent);
    replaceFile(join(parent, checkId(name, "a stored name")), text, {
      underLock: true,
      batch: true,
      maxBytes: MAX_STORE_BYTES,
    });
  };
  const exportAll = async (sql: TransactionSql): Promise<Exported> => {
    ensureFolder(fleet.root, 0o700);
    const dirs = new Map<string, string>();
    let records = 0;
    for (const { id, project } of await sql`select id, project from watchbill.queues`) {
      const queue = placeQueue(fleet, id, project, [findProjectRoot(), await host.checkoutOf(id)]);
      await queue.ensure();
      dirs.set(id, queue.dir);
      records += await exportQueue(sql, id, queue, save);
    }
    const documents = await each(
      sql`select kind, key, body from watchbill.documents where kind <> ${PREPARATION_INDEX}`,
      (row) => saveDocument(fleet, dirs, row, save),
    );
    const leases = await each(
      sql`select name, body, token::float8, heartbeat::float8 from watchbill.leases where body is not null`,
      (row) => {
        save(
          join(fleet.root, "leases"),
          `${row.name}.lease`,
          spacedJson({ ...JSON.parse(row.body), token: row.token }),
        );
        utimesSync(
          join(fleet.root, "leases", `${row.name}.lease`),
          new Date(row.heartbeat),
          new Date(row.heartbeat),
        );
      },
    );
    for (const parent of written) syncFolder(parent);
    return {
      database: connection.address,
      fleet_root: fleet.root,
      queues: dirs.size,
      records,
      documents,
      leases,
    };
  };
  try {
    return await connection.use(({ main }) =>
      main.begin("isolation level repeatable read read only", exportAll),
    );
  } catch (error) {
    throw connection.fail(error);
  } finally {
    await connection.close();
  }
}

/** Where the first of `checkouts` that is this project will look for it, if one is. */
function placeQueue(fleet: Fleet, id: string, project: string, checkouts: (string | undefined)[]): FileQueue {
  const kind = isPromptsId(id) ? "prompts" : "project";
  const projectRoot = checkouts.find((root) => {
    const current = root && nameProject(root).id;
    return current && [current, promptsIdOf(current)].includes(id);
  });
  const elsewhere = join(fleet.root, kind === "prompts" ? "prompts" : "queues", readableName(id, project));
  const dir =
    projectRoot === undefined
      ? elsewhere
      : (kind === "prompts" ? promptsPath : ownQueuePath)(fleet, projectRoot);
  return new FileQueue(fleet, { id: dir, kind, projectRoot, project, orchestrated: false });
}

async function exportQueue(sql: TransactionSql, id: string, queue: FileQueue, save: Save): Promise<number> {
  const headlines: string[] = [];
  const count = await each(
    sql`select id, body, closed_at::float8, is_pruned from watchbill.records where queue = ${id}`,
    ({ id: name, body, closed_at, is_pruned }) => {
      if (is_pruned) headlines.push(body);
      else save(closed_at === null ? queue.dir : archiveFolderFor(queue, closed_at), `${name}.json`, body);
    },
  );
  if (headlines.length > 0) save(queue.dir, KEPT_HISTORY, `[${headlines}]`);
  await each(sql`select id, body from watchbill.answers where queue = ${id}`, (row) =>
    save(answersFolder(queue), `${row.id}.json`, row.body),
  );
  await each(sql`select key, last::text from watchbill.counters where queue = ${id}`, (row) =>
    save(queue.dir, `esc-${row.key}.seq`, row.last),
  );
  for await (const rows of sql`select id, body from watchbill.asks where queue = ${id}`.cursor(
    ROWS_AT_ONCE,
  )) {
    saveAsks(
      queue,
      rows.map((row) => ({ ...parseChecked(askSchema, row.body, `${id}/${row.id}`), id: row.id })),
    );
  }
  return count;
}

function saveDocument(
  { root }: Fleet,
  dirs: ReadonlyMap<string, string>,
  { kind, key, body }: Row,
  save: Save,
): void {
  const [, group = kind, name = ""] = /^(text|table):(.*)/.exec(kind) ?? [];
  if (group === "text") save(dirs.get(name) ?? root, key, JSON.parse(body));
  else if (group === "corrupt-decisions") save(join(root, "decisions"), key, body);
  else {
    const moved = moveDocument(kind, { key, body }, dirs);
    const folder = group === "table" ? join(root, "tables", name) : join(root, checkId(kind));
    save(folder, `${moved.key}.json`, moved.body);
  }
}

async function each(
  query: { cursor: (rows: number) => AsyncIterable<Row[]> },
  use: (row: Row) => void,
): Promise<number> {
  let count = 0;
  for await (const rows of query.cursor(ROWS_AT_ONCE)) {
    for (const row of rows) use(row);
    count += rows.length;
  }
  return count;
}
