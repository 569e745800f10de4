import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { DatabaseSync, type DatabaseSyncInstance } from "@photostructure/sqlite";

export interface TestTask {
  id: number;
  tag?: string;
  title?: string;
  status?: string;
  description?: string | null;
  /** Text is stored as it is, and anything else as JSON. */
  metadata?: string | object | null;
  updatedAt?: string;
}

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS tasks (
    tag TEXT NOT NULL DEFAULT 'master', id INTEGER NOT NULL, title TEXT NOT NULL, description TEXT,
    details TEXT, status TEXT NOT NULL, priority TEXT, metadata TEXT, updated_at TEXT NOT NULL,
    PRIMARY KEY (tag, id));
  CREATE TABLE IF NOT EXISTS dependencies (
    tag TEXT, task_id INTEGER, depends_on INTEGER, PRIMARY KEY (tag, task_id, depends_on));
  CREATE TABLE IF NOT EXISTS id_counters (tag TEXT PRIMARY KEY, max_id INTEGER);`;

/** A writer's connection to a WAL database. Its commits stay in the log until it checkpoints. */
export function createDatabase(path: string): DatabaseSyncInstance {
  mkdirSync(dirname(path), { recursive: true });
  const connection = new DatabaseSync(path, { timeout: 30_000 });
  connection.exec("PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL");
  return connection;
}

/** A project's real task store, held open as a running orchestrator holds it. */
export class TaskStore {
  readonly path: string;
  readonly connection: DatabaseSyncInstance;

  constructor(projectRoot: string, tasks: readonly TestTask[] = []) {
    this.path = join(projectRoot, ".taskmaster", "tasks", "tasks.db");
    this.connection = createDatabase(this.path);
    this.connection.exec(SCHEMA);
    this.put(tasks);
  }

  /** Adds or replaces tasks, in one commit. */
  put(tasks: readonly TestTask[]): void {
    const insert = this.connection.prepare(
      `INSERT OR REPLACE INTO tasks (tag, id, title, status, description, metadata, updated_at)
       VALUES (?, ?, ?, ?, ?, ?, ?)`,
    );
    this.connection.exec("BEGIN");
    for (const { id, tag, title, status, description = null, metadata = null, updatedAt } of tasks) {
      insert.run(
        tag ?? "master",
        id,
        title ?? `Task ${id}`,
        status ?? "pending",
        description,
        typeof metadata === "string" || metadata === null ? metadata : JSON.stringify(metadata),
        updatedAt ?? "2026-03-01T10:00:00.250Z",
      );
    }
    this.connection.exec("COMMIT");
  }

  /** Moves every commit into the main file. */
  checkpoint(): void {
    this.connection.exec("PRAGMA wal_checkpoint(TRUNCATE)");
  }
}
