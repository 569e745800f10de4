import { lines, type Outcome } from "@watchbill/shared/cli";
import { readHookEvent } from "@watchbill/shared/session/hook";
import { formatSeconds } from "@watchbill/shared/time";
import type { Return } from "@watchbill/watch-shift/memory/posture";
import { recordHumanTurn } from "@watchbill/watch-shift/memory/presence";
import { queueWatchedBy } from "@watchbill/watch-shift/memory/watched-queue";
import { isTypedByPerson } from "../typed-by-person.ts";

export async function run(): Promise<Outcome> {
  const { session_id, cwd, agent_id, prompt } = await readHookEvent();
  const isHuman = !agent_id && prompt !== undefined && isTypedByPerson(prompt);
  const watched = isHuman ? await queueWatchedBy(session_id, cwd) : undefined;
  const returned = watched && (await recordHumanTurn(watched.context, watched.queue, watched.context.now()));
  const value = { recorded: watched !== undefined, brief_due: returned !== undefined };
  return { output: lines(returned ? [announce(returned)] : [], value) };
}

function announce({ silentSince, absence }: Return): string {
  const facts = [
    silentSince === undefined ? [] : `last human turn ${formatSeconds(silentSince)}`,
    absence === undefined ? [] : `away since ${formatSeconds(absence.since)}, ${absence.reason}`,
  ];
  return `The operator has returned (${facts.flat().join("; ")}), so a brief is due. This turn is already recorded.`;
}
