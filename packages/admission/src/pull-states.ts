// Every state skips the issue, so no decision waits for one. They are looked up together, afterwards.

import type { GitHub } from "@watchbill/github/client";
import { messageOf } from "@watchbill/shared/errors";
import { ellipsize } from "@watchbill/shared/text";
import * as z from "zod/mini";
import type { Finding, Skip } from "./assess.ts";
import type { PullRequest, PullRequestLink, PullState } from "./issue.ts";
import { pullRequestPath, pullStateShape } from "./rules/pull-requests.ts";

const URLS_A_QUERY = 50;

const queryShape = z.record(z.string(), z.nullable(z.object({ state: z.optional(pullStateShape) })));
const pullShape = z.object({ state: z.enum(["open", "closed"]), merged_at: z.nullish(z.string()) });

/** The skips as they are reported: one for a pull request says what became of it. */
export async function withPullStates(github: GitHub, findings: readonly Finding[]): Promise<Skip[]> {
  const unknown = findings
    .flatMap(({ links = [] }) => links)
    .filter(({ text, state }) => state === undefined && pullRequestPath(text) !== undefined);
  const states = await statesOf(github, [...new Set(unknown.map(({ text }) => text))]);
  const skips: Skip[] = [];
  for (const { links, ...skip } of findings) {
    if (links === undefined) {
      skips.push(skip);
      continue;
    }
    const pulls = await Promise.all(
      links.map(({ text, state }) => lookUp(github, { text, state: state ?? states.get(text) })),
    );
    const evidence = pulls
      .map(({ url, state, reason }) => `pull request ${url} ${state}${reason ? `: ${reason}` : ""}`)
      .join("; ");
    skips.push({
      ...skip,
      evidence,
      pull_requests: pulls,
      tell: pulls.some(({ state }) => state !== "open"),
    });
  }
  return skips;
}

/** Those that a query can see. It names no repository, so Legion's gh may not use the right owner's token. */
async function statesOf(
  github: GitHub,
  urls: readonly string[],
): Promise<Map<string, PullState | undefined>> {
  const states = new Map<string, PullState | undefined>();
  // A lone one is asked for by its path, which is one request too.
  for (let start = 0; start < urls.length - 1; start += URLS_A_QUERY) {
    const batch = urls.slice(start, start + URLS_A_QUERY).map((url, place) => [`pull${place}`, url] as const);
    const variables = batch.map(([name]) => `$${name}: URI!`);
    const fields = batch.map(([name]) => `${name}: resource(url: $${name}) { ... on PullRequest { state } }`);
    const query = `query PullStates(${variables.join(", ")}) { ${fields.join(" ")} }`;
    const found = await github.graphql(queryShape, query, Object.fromEntries(batch)).catch(() => undefined);
    for (const [name, url] of batch) states.set(url, found?.[name]?.state);
  }
  return states;
}

async function lookUp(github: GitHub, { text, state }: PullRequestLink): Promise<PullRequest> {
  const url = ellipsize(text, 200);
  if (state !== undefined) return { url, state };
  const path = pullRequestPath(text);
  if (path === undefined) return { url, state: "unreadable", reason: "not a pull-request URL" };
  try {
    const pull = await github.get(pullShape, path);
    return { url, state: pull.merged_at ? "merged" : pull.state };
  } catch (error) {
    return { url, state: "unreadable", reason: messageOf(error) };
  }
}
