import { WatchbillError } from "@watchbill/shared/errors";
import { readJson } from "@watchbill/shared/files";
import type { JsonObject } from "@watchbill/shared/json";
import { type Escalation, escalationSchema, isPending } from "@watchbill/shared/schemas/escalation";
import { validate } from "@watchbill/shared/validate";
import type { OpenRecords } from "../../interface/queue.ts";
import { unreadableAt } from "../../interface/results.ts";
import { openAsks } from "./asks.ts";
import { deletedRecords } from "./last-seen.ts";
import type { FileQueue } from "./queue.ts";
import { readRecord, scanPending } from "./read.ts";

/** What a brief reads of one queue. */
export function readOpenRecords(queue: FileQueue, askIds?: ReadonlySet<string>): Omit<OpenRecords, "queue"> {
  const hasTiers = queue.orchestrated || queue.kind === "reconciliation";
  try {
    const found = scanPending(queue, hasTiers ? readWithSoundLevel : readRecord);
    found.unreadable.push(...deletedRecords(queue));
    return { ...found, asks: new Map(openAsks(queue, { ids: askIds }).map((ask) => [ask.id, ask])) };
  } catch (error) {
    return { records: [], unreadable: [unreadableAt(queue.dir, error)], asks: new Map() };
  }
}

/** Where the level decides who handles a record, one with no real level would wait for nobody. */
function readWithSoundLevel(path: string): Escalation | undefined {
  const stored = readJson(path);
  if (stored === undefined) return undefined;
  const record = validate(escalationSchema, stored, path);
  const { level = 0 } = stored as JsonObject;
  if (!isPending(record) || record.level === 2 || level === 0 || level === 1) return record;
  throw new WatchbillError("invalid_data", `its level is ${JSON.stringify(level)}, not 0, 1 or 2`);
}
