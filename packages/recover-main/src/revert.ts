// A main that has been pushed cannot go back, so it goes forward to the old files.
import { changedPaths } from "@watchbill/shared/git/commits";
import { git } from "@watchbill/shared/git/run";
import { counted } from "@watchbill/shared/text";
import type { Move } from "./checkouts.ts";

/** The move that reaches a rewind's files by one new commit, or by none if main has them already. */
export async function asRevert({ ref, from, to }: Move, cwd: string): Promise<Move> {
  if ((await changedPaths(cwd, from, to)).length === 0) return { ref, from, to: from, kind: "revert" };
  const log = ["log", "--no-show-signature", "--no-color", "--format=%h %s", `${to}..${from}`, "--"];
  const input = `Revert to ${to.slice(0, 12)}\n\nThis restores the files of ${to}, undoing:\n\n${await git(cwd, log)}\n`;
  const commit = await git(cwd, ["commit-tree", "-p", from, `${to}^{tree}`], { input });
  return { ref, from, to: commit, kind: "revert" };
}

/** Advice for a rewind that drops commits which the upstream, or a remote's branch of that name, has. */
export async function adviceIfPushed({ ref, from, to }: Move, cwd: string): Promise<string | undefined> {
  const upstream = await git(cwd, ["for-each-ref", "--format=%(upstream)", ref]);
  const remote = [`--remotes=*/${ref.slice("refs/heads/".length)}`, ...(upstream ? [upstream] : [])];
  const count = async (...excluded: string[]): Promise<number> =>
    Number(await git(cwd, ["rev-list", "--count", "--ignore-missing", from, "--not", to, ...excluded, "--"]));
  const pushed = (await count()) - (await count(...remote));
  if (pushed === 0) return undefined;
  return `the upstream already has ${counted(pushed, "commit")} that a rewind drops, so it will refuse a push. Use --revert instead, after undoing any rewind.`;
}
