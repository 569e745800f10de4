// Clients refuse a long result whole. One that is cut says what is missing, and how to get it.
import type { JsonObject } from "@watchbill/shared/json";
import { counted, firstCodePoints } from "@watchbill/shared/text";

export const MAX_RESULT_CHARACTERS = 20_000;
/** What is left once the `left_out` sentence has its place. */
const ROOM = MAX_RESULT_CHARACTERS - 1500;
const KEPT_OF_LONG_TEXT = 2000;

const sizeOf = (value: unknown): number => JSON.stringify(value ?? null).length;

/** Cuts the longest fields of a result until it fits. */
export function fitFields(value: JsonObject, room: number = ROOM): JsonObject {
  let size = sizeOf(value);
  if (size <= room) return value;
  const kept = { ...value };
  const cut: string[] = [];
  for (const name of Object.keys(value).sort((left, right) => sizeOf(value[right]) - sizeOf(value[left]))) {
    if (size <= room) break;
    const field = value[name];
    const isLongText = typeof field === "string" && field.length > KEPT_OF_LONG_TEXT && cut.length < 3;
    kept[name] = isLongText ? `${textThatFits(field, KEPT_OF_LONG_TEXT)}…` : undefined;
    size -= sizeOf(field) - (isLongText ? sizeOf(kept[name]) : -sizeOf(name));
    cut.push(`${firstCodePoints(name, 40)} (${sizeOf(field)} characters)`);
  }
  const how = "id" in value ? " Read each with get_escalation, giving its name as `field`." : "";
  return { ...kept, left_out: `Too long, so cut or left out: ${cut.slice(0, 15).join(", ")}.${how}` };
}

/** The rows from `offset` on. If they do not all fit, those that do are under `result`. */
export function pageOfRows(rows: readonly object[], offset: number = 0): object {
  const page: JsonObject[] = [];
  let room = ROOM - 500;
  for (const row of rows.slice(offset)) {
    const fitted = fitFields(row as JsonObject, ROOM - 2000);
    room -= sizeOf(fitted) + 1;
    if (room < 0) break;
    page.push(fitted);
  }
  const next_offset = offset + page.length;
  if (next_offset >= rows.length) return page;
  const left = counted(rows.length - next_offset, "more record");
  const left_out = `${left} did not fit. Call again with offset ${next_offset}. With compact, more fit.`;
  return { result: page, left_out, next_offset };
}

/** One field from `offset` on, as text. A list or object is given as JSON. */
export function pageOfField(field: unknown, offset: number = 0): JsonObject {
  const whole = typeof field === "string" ? field : JSON.stringify(field);
  const text = textThatFits(whole.slice(offset), ROOM - 500);
  const next_offset = offset + text.length;
  if (next_offset >= whole.length) return { text };
  const left_out = `${whole.length - next_offset} more characters. Call again with offset ${next_offset}.`;
  return { text, left_out, next_offset };
}

function textThatFits(text: string, room: number): string {
  let count = room;
  // Escapes make a character take up to six.
  while (sizeOf(firstCodePoints(text, count)) > room) count = Math.floor(count * 0.9);
  return firstCodePoints(text, count);
}
