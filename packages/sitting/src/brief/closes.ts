// The brief's account of items that the operator seems to have ruled on already.
import type { Item } from "@watchbill/questions/model";
import { allHeld } from "@watchbill/questions/rules/gates";
import { blocks } from "./entry.ts";
import { type Brief, numberOf, Prose } from "./prose.ts";

const AUDIT_EVERY = 5;

export function closesLines(sitting: Brief): string[] {
  const reportOnly = sitting.numbered.filter(({ bucket }) => bucket === "report_only");
  const section = (title: string, runs: string[][]): string[] =>
    runs.length === 0 ? [] : ["", `## ${title}`, ...runs.flatMap((run) => blocks(run))];
  const closes = (items: Item[]): string[][] =>
    items.map((item, index) => closeLines(item, index + 1, sitting));
  return [
    ...section("Closes", closes(sitting.closeable)),
    ...section(
      "Recommended closes (recommend-only)",
      closes(reportOnly.filter(({ gates }) => allHeld(gates))),
    ),
    ...section(
      "Carve-out not met (report-only)",
      reportOnly.filter(({ gates }) => !allHeld(gates)).map((item) => missLines(item, sitting)),
    ),
  ];
}

function closeLines(item: Item, place: number, sitting: Brief): string[] {
  const prose = new Prose(item, sitting);
  const audit = place % AUDIT_EVERY === 0 ? ` — AUDIT SAMPLE (1 in ${AUDIT_EVERY})` : "";
  return [
    `- **${numberOf(item, sitting)}.** ${prose.name()}${audit}`,
    ...item.gates.flatMap(({ number, name, evidence }) => [
      `  - gate ${number} ${name}: held`,
      ...prose.quoted(evidence).map((line) => `    ${line}`),
    ]),
  ];
}

function missLines(item: Item, sitting: Brief): string[] {
  const prose = new Prose(item, sitting);
  const missed = item.gates.filter(({ held }) => !held);
  return [
    `- **${numberOf(item, sitting)}.** ${prose.name()}`,
    ...missed.map(({ number, name, note }) => `  - gate ${number} ${name}: ${prose.inline(note)}`),
  ];
}
