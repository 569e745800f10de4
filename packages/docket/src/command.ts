import { once } from "node:events";
import { whileListening } from "@watchbill/phone/listening";
import type { AnswerResult } from "@watchbill/questions/answers/model";
import { succeeded } from "@watchbill/questions/answers/write";
import type { Sources } from "@watchbill/questions/model";
import { LiveSitting } from "@watchbill/questions/view/live-sitting";
import { note, type Outcome, warn, writeStdout } from "@watchbill/shared/cli";
import { publishDocketLink } from "@watchbill/shared/docket-link";
import { UsageError } from "@watchbill/shared/errors";
import { printableJson } from "@watchbill/shared/json";
import { openContext } from "@watchbill/storage";
import { LINK_PATH } from "./guard.ts";
import { serveDocket } from "./server.ts";
import { randomToken, stableToken } from "./token.ts";

interface Options extends Sources {
  port: number;
  publicUrl?: string;
  json?: boolean;
}

export async function run(options: Options): Promise<Outcome> {
  const publicUrl = options.publicUrl === undefined ? undefined : parsePublicUrl(options.publicUrl);
  const context = await openContext();
  const live = new LiveSitting(context, options, { name: "docket", onResult: logResult });
  // A bad flag or ledger is reported here, not in a browser.
  await live.read();
  const token = publicUrl === undefined ? randomToken() : stableToken();
  const local = await serveDocket(live, options.port, { token, publicUrl });
  const withdrawLink = publicUrl && publishDocketLink(publicUrl.href + LINK_PATH);
  const stopped = Promise.race(["SIGINT", "SIGTERM"].map((signal) => once(process, signal)));

  const [url, local_url] = [publicUrl ?? local, local].map(({ href }) => `${href}${token}/`);
  writeStdout(`${options.json ? printableJson({ url, local_url }) : url}\n`);
  if (publicUrl !== undefined) note(`Point your tunnel at ${local.origin}.`);
  note("Whoever has this link can answer. Ctrl-C stops the page.");

  await whileListening(context, () => stopped);
  withdrawLink?.();
  await live.idle();
  return {};
}

function parsePublicUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url === undefined || !/^https?:$/.test(url.protocol) || url.href !== url.origin + url.pathname) {
    throw new UsageError(
      `--public-url must be an http or https address with no user, query or fragment: ${JSON.stringify(text)}`,
    );
  }
  if (url.protocol === "http:") warn("--public-url is not https, so only your tunnel keeps the link secret");
  return new URL(url.href.replace(/\/?$/, "/"));
}

function logResult(result: AnswerResult): void {
  note(`${result.number ?? "?"}. ${result.id} ${result.status.replace("_", " ")}: ${result.message}`);
  if (succeeded(result) && result.payloads.length > 0) writeStdout(`${printableJson(result)}\n`);
}
