import type { Route } from "@watchbill/escalations/operations/apply-ruling";
import { type Authority, parseLevels } from "@watchbill/escalations/rules/authority";
import type { Outcome } from "@watchbill/shared/cli";
import { messageOf, UsageError } from "@watchbill/shared/errors";
import { checkName } from "@watchbill/shared/limits";
import type { QueueOptions } from "@watchbill/storage";
import { openQueue } from "../open-queue.ts";

interface Options extends QueueOptions, Route, Authority {
  worker?: boolean;
  http?: number;
  host?: string;
  tokenFile?: string;
}

export async function run(options: Options): Promise<Outcome> {
  const { http: port, host, tokenFile, identity, levels, server, serverTokenFile, direct } = options;
  const served = {
    ...(await openQueue(options)),
    queueOptions: { queueDir: options.queueDir, projectRoot: options.projectRoot },
    route: { server, serverTokenFile, direct },
    worker: options.worker,
  };
  if (port === undefined) {
    if ((host ?? tokenFile) !== undefined) throw new UsageError("--host and --token-file need --http");
    const authority = checkAuthority({ identity, levels });
    await (await import("../mcp/stdio.ts")).serveStdio({ ...served, authority });
  } else {
    if ((identity ?? levels) !== undefined) {
      throw new UsageError(
        "--identity and --levels are for stdio",
        "Over HTTP, each client sends X-Escalation-Identity and X-Escalation-Levels.",
      );
    }
    await (await import("../mcp/http.ts")).serveHttp(served, { port, host, tokenFile });
  }
  return {};
}

function checkAuthority(authority: Authority): Authority {
  if (authority.identity !== undefined) checkName("--identity", authority.identity);
  try {
    parseLevels(authority.levels);
  } catch (error) {
    throw new UsageError(`--levels: ${messageOf(error)}`);
  }
  return authority;
}
