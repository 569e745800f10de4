import { readInput } from "@watchbill/shared/cli";
import { messageOf, UsageError } from "@watchbill/shared/errors";
import { parseJson } from "@watchbill/shared/json";
import { validate } from "@watchbill/shared/validate";
import * as z from "zod/mini";
import { type Note, SECTION_NAMES } from "./document.ts";

const notesSchema = z.partialRecord(z.enum(SECTION_NAMES), z.union([z.string(), z.array(z.string())]));
const SECTIONS_HINT = `The sections are ${SECTION_NAMES.join(", ")}.`;

/** The caller's notes: those of a JSON file, then each `section=text`. */
export async function readNotes(file: string | undefined, flags: readonly string[]): Promise<Note[]> {
  const notes = [...(file === undefined ? [] : parseFile(await readInput(file))), ...flags.map(parseFlag)];
  return notes.filter(({ text }) => text.trim() !== "");
}

function parseFile(text: string): Note[] {
  try {
    const bySection = validate(notesSchema, parseJson(text, "--notes"), "--notes");
    return SECTION_NAMES.flatMap((section) =>
      [bySection[section] ?? []].flat().map((text) => ({ section, text })),
    );
  } catch (error) {
    throw new UsageError(
      messageOf(error),
      `Give an object with a list of texts for each section. ${SECTIONS_HINT}`,
    );
  }
}

function parseFlag(flag: string): Note {
  const section = SECTION_NAMES.find((name) => flag.startsWith(`${name}=`));
  if (section !== undefined) return { section, text: flag.slice(section.length + 1) };
  throw new UsageError(`--note must read <section>=<text>, not ${JSON.stringify(flag)}`, SECTIONS_HINT);
}
