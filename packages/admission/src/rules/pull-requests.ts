import { isRepositoryName } from "@watchbill/github/repository";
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

const CALLED_A_PULL_REQUEST = /\b(?:PR|pull request)(?::? ?(?:[\w-]{1,39}\/[\w.-]{1,100})?#| ?)\d+/gi;
const REFERENCE = /(?:\b\w[\w./-]{0,140})?(?<!&)#[1-9]\d{0,8}\b/g;

/** What reads as a pull request in prose: an address with `/pull/N` in it, or words such as `PR #12`. */
export function pullRequestsNamedIn(text: string): string[] {
  const addresses = text
    .split(/[\s<>()[\]`]+/)
    .filter((word) => /\/pull\/\d/.test(word))
    .map((word) => word.replace(/[.,;:!?]{1,3}$/, ""));
  return addresses.length > 0 ? addresses : (text.match(CALLED_A_PULL_REQUEST) ?? []);
}

/** Numbers such as `#12` or `acme/shop#12`, which could be an issue's or a pull request's. */
export function referencesIn(text: string): string[] {
  const prose = text.replace(/https?:\/\/[^\s<>()]+/g, " ").replace(CALLED_A_PULL_REQUEST, " ");
  return (
    prose
      .toLowerCase()
      .replace(/\bgh-(?=\d)/g, "#")
      .match(REFERENCE) ?? []
  );
}

/** The references that may still turn out to be pull requests. */
export function unidentifiedIn({ remarks = [], numbered }: Facts): string[] {
  return [...new Set(remarks.flatMap(({ text }) => referencesIn(text)))].filter(
    (text) => !numbered?.has(text),
  );
}

/** Each once, linked ones first. */
export function pullRequestsOf({ links = [], remarks = [], numbered }: Facts): PullRequestLink[] {
  const named = remarks.flatMap((remark) => [
    ...referencesIn(remark.text).flatMap((text) => numbered?.get(text) ?? []),
    ...pullRequestsNamedIn(remark.text).map((text) => ({ text })),
  ]);
  const found = new Map<string, PullRequestLink>();
  for (const link of [...links, ...named]) if (!found.has(link.text)) found.set(link.text, link);
  return [...found.values()];
}
