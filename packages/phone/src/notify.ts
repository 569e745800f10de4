import { redactTopicUrl } from "@watchbill/push/ntfy/topic";
import { deleteKey } from "@watchbill/push/replies";
import { note, type Outcome, report, textOrStdin } from "@watchbill/shared/cli";
import { UsageError } from "@watchbill/shared/errors";
import { readSettings, updateSettings } from "@watchbill/shared/settings";
import { connectPhone, READERS_CAN_ANSWER } from "./connect.ts";

interface Options {
  off?: boolean;
  replies?: boolean;
  approvals?: boolean;
}

export async function run(options: Options, given?: string): Promise<Outcome> {
  const isChoice = given !== undefined || options.replies !== undefined || options.approvals !== undefined;
  if (options.off) {
    if (isChoice) throw new UsageError("--off takes no address and no other flag");
    await updateSettings({ ntfy_url: undefined, ntfy_replies: undefined, ntfy_approvals: undefined });
    deleteKey();
    return { output: report({ url: null, tested: false }, () => "Questions will not be pushed.") };
  }
  if (options.approvals && !options.replies) throw new UsageError("--approvals needs --replies");
  const saved = readSettings();
  const url = (await textOrStdin(given)) ?? saved.ntfy_url;
  if (url === undefined) {
    throw new UsageError("no push address is saved", "Run `watchbill notify https://SERVER/TOPIC`.");
  }
  // A new address never inherits the right to answer.
  const { replies = false, approvals = false } = isChoice
    ? options
    : { replies: saved.ntfy_replies, approvals: saved.ntfy_approvals };
  await connectPhone({ url, replies, approvals });
  if (replies)
    note(
      approvals ? `${READERS_CAN_ANSWER} They also see commands, and can allow them.` : READERS_CAN_ANSWER,
    );
  const shown = redactTopicUrl(url);
  return {
    output: report(
      { url: shown, tested: true, replies, approvals },
      () => `Sent a test. Questions will go to ${shown}, ${replies ? "with" : "without"} buttons to answer.`,
    ),
  };
}
