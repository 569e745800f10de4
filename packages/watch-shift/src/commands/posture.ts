import { type Outcome, report, type Terminal } from "@watchbill/shared/cli";
import { formatAge, formatSeconds, formatTimestamp } from "@watchbill/shared/time";
import { openContext, type QueueOptions } from "@watchbill/storage";
import { type Absence, absenceAt, type Return } from "../memory/posture.ts";
import { readPresence, recordAway, recordHumanTurn } from "../memory/presence.ts";

interface Options extends QueueOptions {
  humanTurn?: boolean;
  away?: boolean;
  now?: number;
}

export async function run({ humanTurn, away, now: given, ...place }: Options): Promise<Outcome> {
  const context = await openContext();
  const queue = await context.storage.queues.locate(place);
  const now = given ?? context.now();
  const returned = humanTurn ? await recordHumanTurn(context, queue, now) : undefined;
  if (away) await recordAway(context, queue, now);

  const presence = await readPresence(context, queue);
  const absence = absenceAt(presence, now);
  const value = {
    posture: absence === undefined ? "attended" : "away",
    ...facts(presence.lastTurn, absence),
    brief_due: returned !== undefined,
    returned_from: returned ? facts(returned.silentSince, returned.absence) : null,
  };
  const render = ({ colour }: Terminal): string =>
    [
      absence ? colour.yellow(`Away ${since(absence)}.`) : colour.green("Attended."),
      presence.lastTurn === undefined
        ? "No human turn is on record; --human-turn records one."
        : `The last human turn was ${formatAge(now - presence.lastTurn)} ago.`,
      ...(returned ? [colour.bold(describeReturn(returned, now))] : []),
    ].join("\n");
  return { output: report(value, render) };
}

function facts(lastTurn: number | undefined, absence: Absence | undefined): Record<string, string | null> {
  return {
    last_human_turn: lastTurn === undefined ? null : formatTimestamp(lastTurn),
    away_since: absence ? formatTimestamp(absence.since) : null,
    away_reason: absence?.reason ?? null,
  };
}

function since(absence: Absence): string {
  return `since ${formatSeconds(absence.since)}, ${absence.reason === "silence" ? "by silence" : "as announced"}`;
}

function describeReturn({ silentSince, absence }: Return, now: number): string {
  const ended = absence ? `away ${since(absence)}` : `silent for ${formatAge(now - (silentSince ?? now))}`;
  return `This turn is a return (${ended}), so a brief is due.`;
}
