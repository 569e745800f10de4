import { randomUUID } from "node:crypto";
import { jsonLine, type Outcome } from "@watchbill/shared/cli";
import { checkName } from "@watchbill/shared/limits";
import { itemById, readThread } from "../item.ts";
import { claim } from "../lease/claim.ts";
import { leaseJson } from "../lease/record.ts";
import { requireBinding } from "../store.ts";

interface Options {
  ttlHours?: number;
  ttlMinutes?: number;
  sessionId?: string;
}

export async function run({ ttlHours, ttlMinutes, sessionId }: Options, id: string): Promise<Outcome> {
  const item = itemById(id);
  const bound = requireBinding().term;
  const term = { hours: ttlHours ?? bound.hours, minutes: ttlMinutes ?? bound.minutes };
  const session = sessionId ? checkName("--session-id", sessionId) : undefined;
  const [login, thread] = await Promise.all([item.repo.github.login(), readThread(item)]);
  const { lease } = await claim(item, thread, { login, term, sessionId: session, token: randomUUID() });
  return { output: jsonLine(leaseJson(item, lease)) };
}
