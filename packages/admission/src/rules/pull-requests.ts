import { isRepositoryName } from "@watchbill/shared/github/repository";
import * as z from "zod/mini";
import type { Facts, PullRequestLink } from "../issue.ts";

const STATES = { OPEN: "open", MERGED: "merged", CLOSED: "closed" } as const;

/** A pull request's state, from GraphQL's spelling. */
export const pullStateShape = z.pipe(
  z.enum(["OPEN", "MERGED", "CLOSED"]),
  z.transform((state) => STATES[state]),
);

/** The API path for exactly `https://github.com/OWNER/REPO/pull/N`. Any other text has none. */
export function pullRequestPath(text: string): string | undefined {
  const [, repo = "", number] =
    /^https:\/\/github\.com\/(\w[\w-]*\/[\w.-]+)\/pull\/(\d{1,10})$/.exec(text) ?? [];
  return isRepositoryName(repo) ? `repos/${repo}/pulls/${number}` : undefined;
}

/** What reads as a pull request in prose: an address with `/pull/N` in it, or words such as `PR #12`. */
export function pullRequestsNamedIn(text: string): string[] {
  const addresses = text
    .split(/[\s<>()[\]`]+/)
    .filter((word) => /\/pull\/\d/.test(word))
    .map((word) => word.replace(/[.,;:!?]{1,3}$/, ""));
  return addresses.length > 0 ? addresses : (text.match(/\b(?:PR|pull request) ?#?\d+/gi) ?? []);
}

/** Each once, linked ones first. */
export function pullRequestsOf({ links = [], remarks = [] }: Facts): PullRequestLink[] {
  const named = remarks.flatMap((remark) => pullRequestsNamedIn(remark.text)).map((text) => ({ text }));
  const found = new Map<string, PullRequestLink>();
  for (const link of [...links, ...named]) if (!found.has(link.text)) found.set(link.text, link);
  return [...found.values()];
}
