import { utimesSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "@watchbill/shared/errors";
import { canonicalPath, ensureFolder, hasEntries, replaceFile, syncFolder } from "@watchbill/shared/files";
import { fleetRoot } from "@watchbill/shared/fleet";
import { spacedJson } from "@watchbill/shared/json";
import { askSchema } from "@watchbill/shared/schemas/ask";
import { formatDate } from "@watchbill/shared/time";
import type { Row, TransactionSql } from "postgres";
import { MAX_STORE_BYTES } from "../../files/limits.ts";
import { answersFolder } from "../../files/queue/answers.ts";
import { saveAsks } from "../../files/queue/asks.ts";
import { archiveFolderFor } from "../../files/queue/layout.ts";
import { FileQueue } from "../../files/queue/queue.ts";
import { promptsPath } from "../../files/queues/locate.ts";
import { ownQueuePath } from "../../files/queues/own-queue.ts";
import type { Fleet } from "../../files/storage.ts";
import { checkId, readableName } from "../../interface/ids.ts";
import type { Warn } from "../../interface/results.ts";
import { Connection } from "../client/connection.ts";
import { isPromptsId, nameProject, promptsIdOf } from "../queue/names.ts";
import { parseChecked } from "../rows.ts";
import { ThisHost } from "../this-host.ts";
import { replaceQueueIds } from "./queue-ids.ts";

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
      const queue = placeQueue(fleet, id, project, await host.checkoutOf(id));
      await queue.ensure();
      dirs.set(id, queue.dir);
      records += await exportQueue(sql, id, queue, save);
    }
    const documents = await each(sql`select kind, key, body from watchbill.documents`, (row) =>
      saveDocument(fleet, dirs, row, save),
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

/** Where this host's checkout of the project will look for it, if there is one. */
function placeQueue(fleet: Fleet, id: string, project: string, checkout: string | undefined): FileQueue {
  const kind = isPromptsId(id) ? "prompts" : "project";
  const current = checkout && nameProject(checkout).id;
  const projectRoot = current && [current, promptsIdOf(current)].includes(id) ? checkout : undefined;
  const elsewhere = join(fleet.root, kind === "prompts" ? "prompts" : "queues", readableName(id, project));
  const dir =
    projectRoot === undefined
      ? elsewhere
      : (kind === "prompts" ? promptsPath : ownQueuePath)(fleet, projectRoot);
  return new FileQueue(fleet, { id: dir, kind, projectRoot, project, orchestrated: false });
}

async function exportQueue(sql: TransactionSql, id: string, queue: FileQueue, save: Save): Promise<number> {
  const history = new Map<string, string[]>();
  const count = await each(
    sql`select id, body, closed_at::float8, is_pruned from watchbill.records where queue = ${id}`,
    (row) => {
      if (!row.is_pruned)
        return save(
          row.closed_at === null ? queue.dir : archiveFolderFor(queue, row.closed_at),
          `${row.id}.json`,
          row.body,
        );
      const day = formatDate(row.closed_at);
      history
        .set(day, history.get(day) ?? [])
        .get(day)
        ?.push(row.body);
    },
  );
  for (const [day, bodies] of history) save(`${queue.dir}/.history`, `${day}.json`, `[${bodies}]`);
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
  else
    save(
      group === "table" ? join(root, "tables", name) : join(root, checkId(kind)),
      `${key}.json`,
      replaceQueueIds(body, dirs),
    );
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
