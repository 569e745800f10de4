// Reads the two lines in a record's triage note that say what was recommended and whether the operator agreed.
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
