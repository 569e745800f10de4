import { type Outcome, report } from "@watchbill/shared/cli";
import { initDatabase } from "@watchbill/storage/postgres/schema/init";
import { requiredUrl } from "./address.ts";

export async function run(): Promise<Outcome> {
  const done = await initDatabase(requiredUrl());
  const next = "Grant watchbill_agent to each agents' host's login, and watchbill_person to each person's.";
  const summary = done.changed ? `Set up ${done.database}.\n${next}` : `${done.database} is up to date.`;
  return { output: report(done, () => summary) };
}
