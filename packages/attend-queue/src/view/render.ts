import type { Terminal } from "@watchbill/shared/cli";
import { counted, ellipsize, oneLine } from "@watchbill/shared/text";
import { formatAge } from "@watchbill/shared/time";
import type { Row } from "./rows.ts";
import type { Survey } from "./survey.ts";

const QUESTION_LENGTH = 400;

/** `total` exceeds the number of rows when some are left out. */
export function renderSurvey(survey: Survey, total: number, { colour, table }: Terminal): string {
  const { rows, parked, ignored_markers, mislabelled } = survey;
  const colours = { ratify: colour.magenta, escalated: colour.yellow, intake: colour.cyan };
  const cells = rows.flatMap((row) => [
    [
      { text: `[${row.kind}]`, colour: colours[row.kind] },
      `#${row.number}`,
      formatAge(Date.now() - Date.parse(row.created_at)),
      { text: row.title, colour: colour.bold },
    ],
    ["", "", "", ellipsize(row.question, QUESTION_LENGTH)],
    ...(row.also_asked ?? []).map(({ kind, question }) => [
      "",
      "",
      "",
      `Also${kind === "ratify-c3" ? " to ratify" : ""}: ${ellipsize(question, QUESTION_LENGTH)}`,
    ]),
    ...remarks(row).map((text) => ["", "", "", { text, colour: colour.dim }]),
  ]);
  const notes = [
    ...(total > rows.length ? [`${counted(total - rows.length, "more row")} not shown.`] : []),
    ...(parked.length > 0 ? [`Parked, with no question: #${parked.join(", #")}`] : []),
    ...ignored_markers.map(
      ({ number, author }) => `#${number}: ignored a marker by ${author ?? "a deleted account"}; see --trust`,
    ),
    ...mislabelled.map(({ number, problem }) => `#${number} ${problem}`),
  ];
  const list =
    total > 0 ? table(["KIND", "ITEM", "AGE", "TITLE AND QUESTION"], cells) : "Nothing is waiting.";
  return [list, ...notes.map((text) => colour.dim(oneLine(text)))].join("\n");
}

function remarks({ floor, claimed_by, decided, report_only }: Row): string[] {
  const facts = [
    report_only && "report only",
    floor && `kept with a person by ${floor}`,
    decided && `already decided (${decided.verb})`,
    claimed_by && `claimed by ${claimed_by}`,
  ].filter(Boolean);
  return facts.length > 0 ? [facts.join("; ")] : [];
}
