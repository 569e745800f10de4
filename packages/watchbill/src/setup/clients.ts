import { messageOf, WatchbillError } from "@watchbill/shared/errors";
import { claudeCode } from "./claude-code.ts";
import type { Client } from "./client.ts";
import { codex } from "./codex.ts";
import { Plan } from "./plan.ts";

export interface Wish {
  remove?: boolean;
  /** Default: as the last run left it. */
  unattended?: boolean;
}

export type Planned = { client: Client } & (
  | { plan: Plan; obstacles: string[]; failure?: undefined }
  | { plan?: undefined; failure: string; hint: string | undefined }
);

/** A plan for each client that is here. One client's broken settings do not hold up the other. */
export function planClients({ remove, unattended }: Wish = {}): Planned[] {
  return [claudeCode(), codex()].flatMap((client): Planned[] => {
    try {
      const plan = new Plan(client.folder);
      if (plan.earlier === undefined && (remove || !client.isInstalled())) return [];
      plan.record.unattended = unattended ?? plan.record.unattended;
      const obstacles = remove ? [] : client.configure(plan);
      plan.dropTheRest();
      return [{ client, plan, obstacles }];
    } catch (error) {
      const hint = error instanceof WatchbillError ? error.hint : undefined;
      return [{ client, failure: messageOf(error), hint }];
    }
  });
}
