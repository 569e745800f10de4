// @ts-check
// npm runs this when it installs or packs the repository, before anything exists that could run
// TypeScript. It builds every binary, and puts the native SQLite package where they will find it.
import { execFileSync } from "node:child_process";
import { cpSync, lstatSync, mkdirSync, readFileSync, realpathSync, rmSync, unlinkSync } from "node:fs";
import { join } from "node:path";

/** @type {(folder: string) => {name: string, dependencies?: object}} */
const manifestOf = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

/**
 * For a global install from git, npm links the destination to a clone that it later deletes.
 * @returns {void}
 */
function unlinkTemporaryClone() {
  const { npm_config_global, npm_config_global_prefix = "" } = process.env;
  if (npm_config_global !== "true" || !process.cwd().includes("git-clone")) return;
  const destination = join(npm_config_global_prefix, "lib/node_modules", manifestOf(".").name);
  if (!lstatSync(destination, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  unlinkSync(destination);
  mkdirSync(destination);
}

/** @returns {void} */
function build() {
  const env = { ...process.env };
  // These describe the outer command, and would redirect the npx inside it.
  for (const setting of ["global", "location", "prefix", "package", "call", "dry_run"]) {
    delete env[`npm_config_${setting}`];
  }
  // Stdout stays clear for `npm pack` to name its tarball.
  execFileSync("scripts/with-pnpm.sh", ["run", "build"], { env, stdio: ["ignore", 2, 2] });
}

/**
 * Copies a package and all that it needs out of pnpm's links. Listing it in the root's `dependencies`
 * would break a global install from git.
 * @param {string} name
 * @param {string} modules The node_modules folder that links to it.
 * @returns {void}
 */
function vendor(name, modules) {
  const source = realpathSync(join(modules, name));
  cpSync(source, join("packages/node_modules", name), {
    recursive: true,
    filter: (path) => path !== join(source, "node_modules"),
  });
  for (const dependency of Object.keys(manifestOf(source).dependencies ?? {})) {
    vendor(dependency, source.slice(0, -name.length));
  }
}

const { npm_config_user_agent, _PACOTE_NO_PREPARE_ } = process.env;
// pnpm runs this hook too, in the build below. And npm runs it twice in a clone: the second time counts.
if (!npm_config_user_agent?.startsWith("pnpm") && !_PACOTE_NO_PREPARE_) {
  unlinkTemporaryClone();
  build();
  rmSync("packages/node_modules", { recursive: true, force: true });
  vendor("@photostructure/sqlite", "packages/shared/node_modules");
}
