// Read-only access to SQLite databases that other programs are writing.
import { type Stats, statSync } from "node:fs";
import type { DatabaseSyncInstance } from "@photostructure/sqlite";
import { codeOf, messageOf, WatchbillError } from "./errors.ts";
import { SECOND } from "./time.ts";

const PROBLEMS = {
  absent: "does not exist",
  is_a_directory: "is a folder, not a database",
  empty_stub: "is an empty file (0 bytes)",
  no_tables: "has no tables",
  not_a_database: "is not a SQLite database",
  unreadable: "cannot be read",
} as const;

export type DatabaseProblem = keyof typeof PROBLEMS;

/** Every failure to open or query a database. Its `code` is the problem. */
export class DatabaseError extends WatchbillError {
  declare readonly code: DatabaseProblem;

  constructor(problem: DatabaseProblem, path: string, cause?: unknown) {
    const detail = cause === undefined ? "" : `: ${messageOf(cause)}`;
    super(problem, `${path} ${PROBLEMS[problem]}${detail}`, { cause });
  }
}

export type Row = Record<string, unknown>;

export interface Database {
  readonly path: string;
  /** Runs one query against the latest commit. */
  rows: (sql: string, ...parameters: (string | number)[]) => Row[];
}

const SQLITE_NOTADB = 26;

// The library keeps a closed connection's descriptors, so a server that reopened on every call would
// run out of them. Connections are kept instead, until their file is replaced.
const connections = new Map<string, { inode: number; connection: DatabaseSyncInstance }>();

/** Opens a database read-only. The native library is loaded only once the file looks like one. */
export async function openDatabase(path: string): Promise<Database> {
  const connection = await connect(path, inspect(path).ino);
  const rows: Database["rows"] = (sql, ...parameters) =>
    naming(path, () => connection.prepare(sql).all(...parameters));
  if (rows("SELECT 1 FROM sqlite_master WHERE type = 'table' LIMIT 1").length === 0) {
    throw new DatabaseError("no_tables", path);
  }
  return { path, rows };
}

function inspect(path: string): Stats {
  const stats = naming(path, () => statSync(path));
  if (stats.isDirectory()) throw new DatabaseError("is_a_directory", path);
  if (!stats.isFile()) throw new DatabaseError("not_a_database", path);
  // SQLite would take an empty file for a sound database.
  if (stats.size === 0) throw new DatabaseError("empty_stub", path);
  return stats;
}

async function connect(path: string, inode: number): Promise<DatabaseSyncInstance> {
  const { DatabaseSync } = await import("@photostructure/sqlite").catch((cause: unknown) => {
    throw new DatabaseError("unreadable", path, cause);
  });
  const kept = connections.get(path);
  if (kept?.inode === inode) return kept.connection;
  const connection = naming(path, () => new DatabaseSync(path, { readOnly: true, timeout: 5 * SECOND }));
  connections.set(path, { inode, connection });
  return connection;
}

function naming<T>(path: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") throw new DatabaseError("absent", path);
    if ((error as { errcode?: number }).errcode === SQLITE_NOTADB) {
      throw new DatabaseError("not_a_database", path);
    }
    throw new DatabaseError("unreadable", path, error);
  }
}
