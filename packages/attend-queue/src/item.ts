import { checkProvider } from "@watchbill/github/binding";
import { GitHub } from "@watchbill/github/client";
import { openRepository, Repository } from "@watchbill/github/repository";
import { type Comment, type Issue, sameName } from "@watchbill/github/shapes";
import { UsageError } from "@watchbill/shared/errors";

export interface Item {
  /** `github:acme/shop#42`. */
  id: string;
  repo: Repository;
  number: number;
}

/** An issue and its comments, as last read. */
export interface Thread {
  issue: Issue;
  comments: readonly Comment[];
}

export function itemIn(repo: Repository, number: number): Item {
  return { id: `github:${repo.name}#${number}`, repo, number };
}

/** The item that a full id names. */
export function itemById(id: string): Item {
  const [, provider, name = "", number] = /^([a-z0-9][a-z0-9-]*):([^#]+)#(\d{1,15})$/.exec(id) ?? [];
  if (provider === undefined) {
    throw new UsageError(`expected an id such as github:acme/shop#42, but got ${JSON.stringify(id)}`);
  }
  checkProvider(provider, id);
  return itemIn(new Repository(new GitHub(), name), Number(number));
}

/** The item that a full id names, or an issue number in the given or the current repository. */
export async function findItem(reference: string, repoName?: string): Promise<Item> {
  const number = /^#?(\d{1,15})$/.exec(reference)?.[1];
  if (number !== undefined) return itemIn(await openRepository(new GitHub(), repoName), Number(number));
  const item = itemById(reference);
  if (repoName === undefined || sameName(repoName, item.repo.name)) return item;
  throw new UsageError(`${item.id} is not in --repo ${repoName}`);
}

export async function readThread({ repo, number }: Item): Promise<Thread> {
  const [issue, comments] = await Promise.all([repo.issue(number), repo.comments(number)]);
  return { issue, comments };
}

/** GitHub's lists can lag behind a write, so a comment just posted is put in if it is missing. */
export function including(comments: readonly Comment[], posted: Comment | undefined): readonly Comment[] {
  if (posted === undefined || comments.some(({ id }) => id === posted.id)) return comments;
  return [...comments, posted].sort((left, right) => left.id - right.id);
}
