import type { Reader } from "@watchbill/questions/ledger/showings";
import { isTerminal } from "@watchbill/shared/cli";
import { sessionKey } from "@watchbill/shared/session/asker";
import { userAtHost } from "@watchbill/shared/session/user";
import type { Context } from "@watchbill/storage";

/** Who is running this command, as far as that can be told. */
export function readerOf({ caller }: Context, asJson: boolean = false): Reader {
  const form = asJson ? "json" : isTerminal("stdout") ? "terminal" : "text";
  return caller.session === null
    ? { who: userAtHost(), process: process.ppid, form }
    : { who: sessionKey(caller), process: null, form };
}
