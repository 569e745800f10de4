import type { Push } from "@watchbill/push/ntfy/message";
import { sendPush } from "@watchbill/push/ntfy/publish";
import { checkTopicUrl, redactTopicUrl } from "@watchbill/push/ntfy/topic";
import { type Outcome, report, textOrStdin } from "@watchbill/shared/cli";
import { UsageError, WatchbillError } from "@watchbill/shared/errors";
import { readSettings, updateSettings } from "@watchbill/shared/settings";

const TEST: Push = {
  title: "Watchbill",
  message: "Questions from your agents will arrive here.",
  priority: "default",
  tags: ["white_check_mark"],
};

export async function run({ off }: { off?: boolean }, given?: string): Promise<Outcome> {
  if (off) {
    if (given !== undefined) throw new UsageError("give an address or --off, not both");
    await updateSettings({ ntfy_url: undefined });
    return { output: report({ url: null, tested: false }, () => "Questions will not be pushed.") };
  }
  const saved = readSettings().ntfy_url;
  const address = (await textOrStdin(given)) ?? saved;
  if (address === undefined) {
    throw new UsageError("no push address is saved", "Run `escalation-queue notify https://SERVER/TOPIC`.");
  }
  const url = checkTopicUrl("the push address", address);
  const shown = redactTopicUrl(url);
  // The test comes first, so that a typo cannot replace an address that works.
  await sendPush(url, TEST).catch(({ code, message, hint }: WatchbillError) => {
    throw new WatchbillError(code, `the test push to ${shown} failed, so nothing was saved: ${message}`, {
      hint,
    });
  });
  if (given !== undefined) await updateSettings({ ntfy_url: url });
  return {
    output: report({ url: shown, tested: true }, () => `Sent a test. Questions will go to ${shown}.`),
  };
}
