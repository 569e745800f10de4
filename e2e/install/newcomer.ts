import { cpSync, existsSync, mkdirSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { BIN_DIR, type Finished, REPOSITORY, type Sandbox, sandbox } from "@watchbill/testkit";
import { execaSync } from "execa";
import { expect } from "vitest";

/** What npm and pnpm tell a script about their own run, and what would point at a real fleet. */
const NOT_INHERITED =
  /^(npm_(?!config_)|npm_config_(\w*prefix|cache|user_agent|call|package|loglevel|reporter)$|pnpm_|CLAUDE|XDG_|PROJECT_ROOT$|NODE_PATH$|INIT_CWD$)/i;

/** However this machine reaches its registry: the environment, and the config files of the real HOME. */
function registrySettings(): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !NOT_INHERITED.test(name));
  const configFile = (name: string): string => execaSync("npm", ["config", "get", name]).stdout;
  return {
    ...Object.fromEntries(inherited),
    npm_config_userconfig: configFile("userconfig"),
    npm_config_globalconfig: configFile("globalconfig"),
  };
}

export interface Newcomer {
  box: Sandbox;
  /** A git URL for the working tree as it stands, committed or not. */
  url: string;
  /** Runs a line of shell that may use the registry, and expects it to succeed. */
  sh: (line: string) => Promise<Finished>;
}

/** Someone with an empty HOME, an empty global prefix and this major version of npm. */
export async function newcomer(npmVersion: number): Promise<Newcomer> {
  const box = sandbox();
  const [prefix, tools, TMPDIR] = [join(box.root, "prefix"), join(box.root, "npm"), join(box.root, "tmp")];
  for (const folder of [join(prefix, "lib"), TMPDIR]) mkdirSync(folder, { recursive: true });
  const elsewhere = (box.env.PATH ?? "")
    .split(delimiter)
    .filter((folder) => folder !== BIN_DIR && !/node_modules|\/_npx\//.test(folder));
  box.env.PATH = [join(prefix, "bin"), join(tools, "node_modules/.bin"), ...elsewhere].join(delimiter);
  const env = { ...registrySettings(), ...box.env, TMPDIR, npm_config_prefix: prefix };

  const sh = async (line: string): Promise<Finished> => {
    const finished = await box.run("sh", ["-ec", line], { env, cwd: box.home });
    expect(finished.exitCode, `${line}\n${finished.stdout}${finished.stderr}`).toBe(0);
    return finished;
  };
  await sh(`npm install --prefix '${tools}' npm@${npmVersion}`);
  expect((await sh("npm --version")).stdout).toMatch(new RegExp(`^${npmVersion}\\.`));
  return { box, sh, url: `git+file://${snapshot(box)}` };
}

function snapshot(box: Sandbox): string {
  const origin = join(box.root, "origin");
  const listing = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  for (const file of execaSync("git", listing, { cwd: REPOSITORY }).stdout.split("\0")) {
    if (file === "" || !existsSync(join(REPOSITORY, file))) continue;
    mkdirSync(dirname(join(origin, file)), { recursive: true });
    cpSync(join(REPOSITORY, file), join(origin, file));
  }
  box.git(["init", "--quiet", "--initial-branch=main"], origin);
  box.git(["add", "--all"], origin);
  box.git(["commit", "--quiet", "--message", "Snapshot"], origin);
  return origin;
}
