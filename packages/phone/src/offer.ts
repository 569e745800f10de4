// What `watchbill setup` offers once the clients are set up.
import { randomBytes } from "node:crypto";
import { WatchbillError } from "@watchbill/shared/errors";
import { shellQuote } from "@watchbill/shared/text";
import { renderUnicodeCompact } from "uqr";
import { connectPhone, READERS_CAN_ANSWER } from "./connect.ts";
import { isPushing } from "./listening.ts";

const PUBLIC_SERVER = "https://ntfy.sh";

const LATER =
  "\nTo answer from your phone, run `watchbill setup` in a terminal, or see `watchbill notify --help`.";
const OFFER = `Questions can go to your phone, through an ntfy server, with buttons to answer them.\n${READERS_CAN_ANSWER}\nSet that up?`;

export interface Dialogue {
  /** No is the default. */
  confirm(question: string): Promise<boolean>;
  /** Undefined at the end of the input. */
  prompt(question: string): Promise<string | undefined>;
}

/** Without a `dialogue`, as with `--yes`, it changes nothing and contacts no server. Gives lines to print. */
export async function offerPhone(dialogue?: Dialogue): Promise<string[]> {
  if (isPushing()) return [];
  if (dialogue === undefined || !(await dialogue.confirm(OFFER))) return [LATER];
  const server = await dialogue.prompt(`Which server? [${PUBLIC_SERVER}]`);
  if (server === undefined) return [LATER];
  const url = `${server.replace(/\/+$/, "") || PUBLIC_SERVER}/watchbill-${randomBytes(16).toString("hex")}`;
  try {
    await connectPhone({ url, replies: true, approvals: false });
  } catch (error) {
    if (!(error instanceof WatchbillError)) throw error;
    const retry = `To try again: watchbill notify ${shellQuote(url)} --replies`;
    return [`\nYour phone is not set up: ${error.message}`, error.hint ?? [], retry].flat();
  }
  return ["", renderUnicodeCompact(url, { border: 2 }), `Scan this, or subscribe in the ntfy app to ${url}`];
}
