import { askerFromHook, type Client } from "@watchbill/shared/session/asker";
import type { HookEvent } from "@watchbill/shared/session/hook";
import { type Context, openContext } from "@watchbill/storage";

export interface HookOptions {
  client: Client;
}

export function contextOf(event: HookEvent, client?: Client): Promise<Context> {
  return openContext({ caller: askerFromHook(event, client) });
}
