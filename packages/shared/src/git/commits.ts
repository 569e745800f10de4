import { git, gitList, tryGit } from "./run.ts";

export function isObjectId(text: unknown): text is string {
  return typeof text === "string" && /^[0-9a-f]{4,64}$/i.test(text);
}

async function resolve(cwd: string, revision: string): Promise<string | undefined> {
  const { stdout } = await tryGit(cwd, ["rev-parse", "--quiet", "--verify", "--end-of-options", revision]);
  const id = stdout.trim();
  return isObjectId(id) ? id : undefined;
}

/** The full id of the commit that any revision names. */
export function resolveCommit(cwd: string, revision: string): Promise<string | undefined> {
  return resolve(cwd, `${revision}^{commit}`);
}

/** Like resolveCommit, for a hex id only. Git would prefer a branch or tag with the same spelling. */
export async function resolveCommitId(cwd: string, hex: string): Promise<string | undefined> {
  if (!isObjectId(hex)) return undefined;
  const isSpelled = (id: string | undefined): boolean => id?.startsWith(hex.toLowerCase()) === true;
  const commit = await resolveCommit(cwd, hex);
  // Failing that, it may be the id of an annotated tag.
  return isSpelled(commit) || isSpelled(await resolve(cwd, hex)) ? commit : undefined;
}

/** Where a full ref name points. Unlike rev-parse, this takes no tag or `main~1` in its place. */
export async function readRef(cwd: string, ref: string): Promise<string | undefined> {
  // Unlike show-ref, this succeeds for a missing ref, so a failure of git is never taken for one.
  const listed = await git(cwd, ["for-each-ref", "--format=%(refname) %(objectname)", ref]);
  return listed
    .split("\n")
    .find((line) => line.startsWith(`${ref} `))
    ?.slice(ref.length + 1);
}

export interface Branch {
  /** The full name, such as `refs/heads/main`. */
  ref: string;
  /** Undefined if there is no such branch. */
  tip: string | undefined;
}

/** The branch that was named. With none named: `main`, or `master` in a repository that has only that. */
export async function findMainBranch(cwd: string, named: string | undefined): Promise<Branch> {
  const read = async (name: string): Promise<Branch> => {
    const ref = `refs/heads/${name}`;
    return { ref, tip: await readRef(cwd, ref) };
  };
  const main = await read(named ?? "main");
  if (named !== undefined || main.tip !== undefined) return main;
  const master = await read("master");
  return master.tip === undefined ? main : master;
}

/**
 * The paths whose content or mode differs between two commits, with both names of a rename. Plumbing
 * ignores the diff drivers and settings that could hide one.
 */
export function changedPaths(
  cwd: string,
  from: string,
  to: string,
  pathspecs: readonly string[] = [],
): Promise<string[]> {
  const flags = ["-r", "-z", "--name-only", "--no-renames", "--ignore-submodules=none"];
  return gitList(cwd, ["diff-tree", ...flags, from, to, "--", ...pathspecs]);
}

/** Whether `commit` is `revision` or one of its ancestors. */
export async function isInHistory(cwd: string, commit: string, revision: string): Promise<boolean> {
  return (await git(cwd, ["rev-list", "-1", `${revision}..${commit}`, "--"])) === "";
}
