import { WatchbillError } from "../errors.ts";
import { type Ran, type RunOptions, runProgram } from "../subprocess.ts";
import { SECOND } from "../time.ts";

export type GitOptions = Partial<Pick<RunOptions, "timeout" | "input" | "signal">>;

// A hook or an alias that calls us passes these on, and they would point git somewhere else.
const REDIRECTS =
  /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|NAMESPACE|PREFIX|\w+_PATHSPECS)$/;

/** Our environment, less whatever would make git work on anything but the folder that it runs in. */
export function gitEnvironment(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !REDIRECTS.test(name)));
}

/** Runs git in `cwd`, for at most 30 seconds unless told otherwise. A failure is a result. */
export function tryGit(cwd: string, args: readonly string[], options: GitOptions = {}): Promise<Ran> {
  // A question must not rewrite the index, and must be answered from the real commits.
  const env = { ...gitEnvironment(), GIT_OPTIONAL_LOCKS: "0", GIT_NO_REPLACE_OBJECTS: "1" };
  // A file monitor that has missed an edit would have git call the file clean, and overwrite it.
  const unmonitored = ["-c", "core.fsmonitor=", ...args];
  return runProgram("git", unmonitored, { cwd, env, timeout: 30 * SECOND, input: "", ...options });
}

/** Git's output, less its final newline. A failure throws `git_failed` with git's message. */
export async function git(cwd: string, args: readonly string[], options?: GitOptions): Promise<string> {
  const { stdout, failure } = await tryGit(cwd, args, options);
  if (failure !== undefined) throw new WatchbillError("git_failed", `git ${args[0]} failed: ${failure}`);
  return stdout.replace(/\n$/, "");
}

/** The items of a command that was given `-z`. */
export async function gitList(cwd: string, args: readonly string[], options?: GitOptions): Promise<string[]> {
  return (await git(cwd, args, options)).split("\0").slice(0, -1);
}
