import type { Binding } from "@watchbill/github/binding";
import type { Repository } from "@watchbill/github/repository";
import { warn } from "@watchbill/shared/cli";
import { messageOf } from "@watchbill/shared/errors";
import { validate } from "@watchbill/shared/validate";
import * as z from "zod/mini";
import { pinnedTelemetry } from "./store.ts";

/** What the rules need to know besides the item itself. */
export interface Policy extends Binding {
  login: string | undefined;
  /** The logins whose escalation markers count. */
  trusted: readonly string[];
  telemetryIssues: readonly number[];
}

const PIPELINE_FILE = "docs/conventions/pr-pipeline.yaml";
const pipelineShape = z.nullish(
  z.object({ merge: z.nullish(z.object({ "agent-identity": z.nullish(z.string()) })) }),
);

export async function loadPolicy(
  repo: Repository,
  binding: Binding,
  alsoTrusted: readonly string[] = [],
): Promise<Policy> {
  const [login, agent] = await Promise.all([repo.github.loginIfKnown(), agentIdentity(repo)]);
  const fromEnvironment = process.env.WATCHBILL_TRUSTED_LOGINS?.match(/[^\s,]+/g) ?? [];
  return {
    ...binding,
    login,
    trusted: [...[login, agent].flatMap((name) => name || []), ...alsoTrusted, ...fromEnvironment],
    telemetryIssues: pinnedTelemetry().map(({ issue }) => issue),
  };
}

// Read from the default branch: the checkout may hold a stranger's pull request.
async function agentIdentity(repo: Repository): Promise<string | undefined> {
  const file = await repo.github.find(
    z.object({ content: z.string() }),
    `${repo.path}/contents/${PIPELINE_FILE}`,
  );
  if (file === undefined) return undefined;
  const { parse } = await import("yaml");
  try {
    const pipeline = validate(
      pipelineShape,
      parse(Buffer.from(file.content, "base64").toString()),
      "its content",
    );
    return pipeline?.merge?.["agent-identity"]?.trim();
  } catch (error) {
    warn(`${PIPELINE_FILE} is unreadable, so its agent is not trusted: ${messageOf(error)}`);
    return undefined;
  }
}
