// The orchestrator's task store. It is optional, and we only ever read it.
import { join } from "node:path";
import { codeOf, messageOf } from "./errors.ts";
import { isJsonObject, type JsonObject, parseJson } from "./json.ts";
import { type Database, openDatabase, type Row } from "./sqlite.ts";

export const DEFAULT_TAG = "master";

/** An id is unique only within its tag. */
export interface TaskStatus {
  tag: string;
  id: string;
  status: string;
}

export interface Task extends TaskStatus {
  title: string;
  description: string;
  priority: string;
  /** Empty where the column is null or malformed. */
  metadata: JsonObject;
  /** Why a column that was not null reads as empty. */
  metadataFault?: string;
  updatedAt: string;
}

export function isTerminalStatus(status: string): boolean {
  return status === "done" || status === "cancelled";
}

/** `042` and `42` name one row. Text that is not a whole number names none. */
export function normaliseTaskId(id: string): string | undefined {
  return /^\+?0*([1-9]\d*|0)$/.exec(id.trim())?.[1];
}

export function tasksDbPath(projectRoot: string): string {
  return join(projectRoot, ".taskmaster", "tasks", "tasks.db");
}

/** Every method throws a `DatabaseError` if the store cannot be read. */
export class TasksDb {
  readonly database: Database;

  constructor(database: Database) {
    this.database = database;
  }

  /** The tasks with this id: one for each tag that holds it. */
  find(id: string): Task[] {
    const number = normaliseTaskId(id);
    if (number === undefined) return [];
    // Naming the tags lets SQLite use the (tag, id) key instead of reading every row.
    return this.#select("WHERE tag IN (SELECT DISTINCT tag FROM tasks) AND id = ?", number);
  }

  /** The tasks of one tag, or of all. */
  list(tag?: string): Task[] {
    return tag === undefined ? this.#select("") : this.#select("WHERE tag = ?", tag);
  }

  /** Every task's status, without the cost of its text. */
  statuses(): TaskStatus[] {
    return this.database.rows("SELECT tag, id, status FROM tasks ORDER BY tag, id").map(toStatus);
  }

  // Older stores lack some columns, so none is named.
  #select(filter: string, ...parameters: string[]): Task[] {
    return this.database.rows(`SELECT * FROM tasks ${filter} ORDER BY tag, id`, ...parameters).map(toTask);
  }
}

/** Throws a `DatabaseError` whose code says what is wrong, `absent` included. */
export async function openTasksDb(projectRoot: string): Promise<TasksDb> {
  return new TasksDb(await openDatabase(tasksDbPath(projectRoot)));
}

/** Undefined for a project that has no task store. One that is there but broken still throws. */
export async function openTasksDbIfPresent(projectRoot: string): Promise<TasksDb | undefined> {
  try {
    return await openTasksDb(projectRoot);
  } catch (error) {
    if (codeOf(error) === "absent") return undefined;
    throw error;
  }
}

function toStatus(row: Row): TaskStatus {
  return { tag: textOf(row.tag), id: textOf(row.id), status: textOf(row.status) };
}

function toTask(row: Row): Task {
  return {
    ...toStatus(row),
    title: textOf(row.title),
    description: textOf(row.description),
    priority: textOf(row.priority) || "medium",
    updatedAt: textOf(row.updated_at),
    ...readMetadata(textOf(row.metadata)),
  };
}

// A TEXT column keeps whatever it was given, bytes included.
function textOf(value: unknown): string {
  return value instanceof Uint8Array ? Buffer.from(value).toString() : String(value ?? "");
}

function readMetadata(text: string): Pick<Task, "metadata" | "metadataFault"> {
  try {
    const metadata = parseJson(text || "{}", "metadata");
    if (isJsonObject(metadata)) return { metadata };
    return { metadata: {}, metadataFault: "metadata is not a JSON object" };
  } catch (error) {
    return { metadata: {}, metadataFault: messageOf(error) };
  }
}
