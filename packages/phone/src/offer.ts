// What `watchbill setup` offers once the clients are set up.
import { randomBytes } from "node:crypto";
import { messageOf } from "@watchbill/shared/errors";
import { readSettings } from "@watchbill/shared/settings";
import { renderUnicodeCompact } from "uqr";
import { connectPhone, READERS_CAN_ANSWER } from "./connect.ts";

const PUBLIC_SERVER = "https://ntfy.sh";

export interface Dialogue {
  /** No is the default. */
  confirm(question: string): Promise<boolean>;
  /** Undefined if the person cancels. */
  text(question: string, initial: string): Promise<string | undefined>;
}

/** Without a `dialogue`, as with `--yes`, it changes nothing and contacts no server. Gives a line to print. */
export async function offerPhone(dialogue?: Dialogue): Promise<string | undefined> {
  if (readSettings().ntfy_url) return undefined;
  const later =
    "To answer from your phone, run `watchbill setup` in a terminal, or see `watchbill notify --help`.";
  const question = `Answer from your phone, with the ntfy app? Questions will pass through an ntfy server. ${READERS_CAN_ANSWER}`;
  if (!(await dialogue?.confirm(question))) return later;
  const server = await dialogue?.text("Which ntfy server?", PUBLIC_SERVER);
  if (server === undefined) return later;
  const url = `${server.trim().replace(/\/+$/, "")}/watchbill-${randomBytes(16).toString("hex")}`;
  try {
    await connectPhone({ url, replies: true, approvals: false });
  } catch (error) {
    const hint = error instanceof Error && "hint" in error && error.hint ? `${error.hint}\n` : "";
    return `Your phone is not set up: ${messageOf(error)}\n${hint}To try again: watchbill notify ${url} --replies`;
  }
  return `${renderUnicodeCompact(url, { border: 2 })}\nScan this, or subscribe in the ntfy app to ${url}`;
}
