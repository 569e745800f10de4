import { pushSoon } from "@watchbill/push/background";
import type { Outcome } from "@watchbill/shared/cli";

export async function run(): Promise<Outcome> {
  pushSoon([]);
  return {};
}
