// Two lines in a record's triage note say what was recommended and whether the operator agreed.
import { spacedJson } from "@watchbill/shared/json";
import type { Preparation } from "@watchbill/shared/schemas/preparation";
import * as z from "zod/mini";

const preparedSchema = z
  .strictObject({
    no_lean_reason: z.string(),
    prepared_at: z.string(),
    recommendation: z.string(),
    sitting_id: z.string(),
  })
  .check(z.refine((marker) => (marker.recommendation === "") !== (marker.no_lean_reason === "")));

const agreedSchema = z.strictObject({
  agreed: z.nullable(z.boolean()),
  answer: z.string(),
  answer_rounds: z.int(),
  at: z.string(),
});

export type PreparedMarker = z.output<typeof preparedSchema>;
export type AgreedMarker = z.output<typeof agreedSchema>;

export interface Markers {
  prepared: PreparedMarker | "rejected" | undefined;
  agreed: AgreedMarker | "rejected" | undefined;
}

export function markerLines(
  preparation: Preparation | undefined,
  sittingId: string,
  given: Omit<AgreedMarker, "agreed">,
): string[] {
  const lean = preparation?.recommendation ?? { no_lean: "not prepared" };
  const prepared: PreparedMarker = {
    no_lean_reason: "no_lean" in lean ? lean.no_lean : "",
    prepared_at: preparation?.prepared_at ?? given.at,
    recommendation: "option" in lean ? lean.option.trim() : "",
    sitting_id: sittingId,
  };
  const agreed: AgreedMarker = {
    agreed: "option" in lean ? prepared.recommendation === given.answer : null,
    answer: given.answer,
    answer_rounds: given.answer_rounds,
    at: given.at,
  };
  return [`x_prepared: ${spacedJson(prepared)}`, `x_agreed: ${spacedJson(agreed)}`];
}

/** The old note word for word, then the markers. A note that has them already is returned as it is. */
export function appendMarkers(note: string, markers: readonly string[]): string {
  const added = markers.join("\n");
  if (note.includes(added)) return note;
  return note === "" || note.endsWith("\n") ? note + added : `${note}\n${added}`;
}

/** The last line of each kind decides. */
export function readMarkers(note: string): Markers {
  return {
    prepared: readLast(note, "x_prepared:", preparedSchema),
    agreed: readLast(note, "x_agreed:", agreedSchema),
  };
}

function readLast<Marker>(
  note: string,
  prefix: string,
  schema: z.ZodMiniType<Marker>,
): Marker | "rejected" | undefined {
  const line = note.split("\n").findLast((candidate) => candidate.trimStart().startsWith(prefix));
  if (line === undefined) return undefined;
  try {
    return schema.parse(JSON.parse(line.trimStart().slice(prefix.length)));
  } catch {
    return "rejected";
  }
}
