import { appendFileSync, readFileSync, statSync } from "node:fs";
import { WatchbillError } from "@watchbill/shared/errors";
import { ensureFolder, replaceFile, syncFolder, tooLarge } from "@watchbill/shared/files";
import { type JsonObject, printableJson } from "@watchbill/shared/json";
import { MAX_RECORD_BYTES } from "@watchbill/shared/limits";
import { parseTimestamp } from "@watchbill/shared/time";
import { fieldsIn } from "../snapshot.ts";
import { guardFolder, PRIVATE_FOLDER, stopsPath } from "./paths.ts";

const MOST_LINES = 200;
const LINES_KEPT = 100;

/** When each stop was detected. A line without a time is skipped. */
export function readStops(): number[] {
  return linesOf(readLog()).flatMap((line) => parseTimestamp(fieldsIn(line).detected_at) ?? []);
}

export async function appendStop(event: JsonObject): Promise<void> {
  const { withLock } = await import("@watchbill/shared/lock");
  const path = stopsPath();
  const line = printableJson(event);
  ensureFolder(guardFolder(), PRIVATE_FOLDER);
  // The lock that the rate-limit-guard plugin holds to append and to cut.
  await withLock(`${path}.lock`, () => {
    const text = readLog();
    const all = [...linesOf(text), line];
    if (all.length > MOST_LINES) {
      replaceFile(path, `${all.slice(-LINES_KEPT).join("\n")}\n`, { underLock: true });
    } else {
      // An append cannot lose a line from a hook that takes no lock. A torn last line is ended first.
      appendFileSync(path, `${/[^\n]$/.test(text) ? "\n" : ""}${line}\n`, { mode: 0o600, flush: true });
      syncFolder(guardFolder());
    }
  });
}

// Not readText: a torn character must spoil its own line, not the whole log.
function readLog(): string {
  const stats = statSync(stopsPath(), { throwIfNoEntry: false });
  if (stats === undefined) return "";
  if (!stats.isFile()) throw new WatchbillError("not_a_file", `${stopsPath()} is not a regular file`);
  if (stats.size > MAX_RECORD_BYTES) throw tooLarge(stopsPath(), MAX_RECORD_BYTES);
  return readFileSync(stopsPath(), "utf8");
}

function linesOf(text: string): string[] {
  return text.split(/\r\n?|\n/).filter((line) => line.trim() !== "");
}
