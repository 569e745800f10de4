// Issues and pull requests share one series of numbers, so only GitHub can say which `#12` is.

import { isRepositoryName, type Repository } from "@watchbill/github/repository";
import { codeOf } from "@watchbill/shared/errors";
import * as z from "zod/mini";
import type { Facts } from "../issue.ts";
import { unidentifiedIn } from "../rules/pull-requests.ts";
import { linksTo, pullShape } from "./dossier.ts";
import { splitKey } from "./keys.ts";

const MOST_LOOKED_UP = 50;
const replyShape = z.record(z.string(), z.nullable(z.object({ issueOrPullRequest: z.nullable(pullShape) })));

/** Looks up the references that are still in doubt, in one query. Those that it cannot see stay so. */
export async function withNumbersIdentified(repo: Repository, facts: Facts): Promise<Facts> {
  const wanted = unidentifiedIn(facts)
    .map((text) => ({ text, ...splitKey(text.startsWith("#") ? repo.name + text : text) }))
    .filter((reference) => isRepositoryName(reference.repo))
    .slice(0, MOST_LOOKED_UP);
  if (wanted.length === 0) return facts;
  const declared = wanted.map((_, at) => `$owner${at}: String!, $name${at}: String!, $number${at}: Int!`);
  const fields = wanted.map(
    (_, at) => `item${at}: repository(owner: $owner${at}, name: $name${at}) {
      issueOrPullRequest(number: $number${at}) { ... on PullRequest { url state } }
    }`,
  );
  const variables = wanted.flatMap(({ repo, number }, at) => {
    const [owner, name] = repo.split("/");
    return Object.entries({ owner, name, number }).map(([field, value]) => [field + at, value]);
  });
  const query = `query Numbered(${declared.join(", ")}) { ${fields.join(" ")} }`;
  const reply = await repo.github
    .graphql(replyShape, query, Object.fromEntries(variables))
    .catch((error: unknown) => {
      if (codeOf(error) === "github_not_found" || codeOf(error) === "github_rejected") return undefined;
      throw error;
    });
  const numbered = new Map(facts.numbered);
  for (const [at, { text }] of wanted.entries()) {
    const found = reply?.[`item${at}`]?.issueOrPullRequest;
    if (found) numbered.set(text, linksTo([found])[0] ?? null);
  }
  return { ...facts, numbered };
}
