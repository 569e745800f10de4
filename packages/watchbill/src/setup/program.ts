// How a client finds this binary, whatever PATH it is started with.
import { cpSync, existsSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { fleetRoot } from "@watchbill/shared/fleet";
import { shellQuote } from "@watchbill/shared/text";

/** npx runs a package from a cache that npm may empty at any time, so the clients get a copy. */
const [, NPX_CACHE, WITHIN_CACHE = ""] = /^(.*\/_npx\/[^/]+)\/(.*)$/.exec(__dirname) ?? [];

export const PLUGIN_SOURCE: string = join(__dirname, "plugin");

export const copyFolder = (): string => join(fleetRoot(), "program");

export function programPath(): string {
  return join(NPX_CACHE === undefined ? __dirname : join(copyFolder(), WITHIN_CACHE), "bin.cjs");
}

export const needsCopy = (): boolean => NPX_CACHE !== undefined;

export const hasCopy = (): boolean => existsSync(programPath());

export function copyProgram(): void {
  if (NPX_CACHE === undefined) return;
  // The old copy goes whole, since its bytecode would be run in place of this release's code.
  const staged = `${copyFolder()}.new`;
  rmSync(staged, { recursive: true, force: true });
  cpSync(NPX_CACHE, staged, { recursive: true, verbatimSymlinks: true });
  removeCopy();
  renameSync(staged, copyFolder());
}

export function removeCopy(): void {
  rmSync(copyFolder(), { recursive: true, force: true });
}

/** `client` is the client's own program, if the binary will have to start it. */
export function launcherScript(client?: string): string {
  const folders = new Set([process.execPath, client ?? process.execPath].map(dirname));
  return `#!/bin/sh
# Written by \`watchbill setup\`.
PATH="$PATH":${shellQuote([...folders].join(":"))}
node=${shellQuote(process.execPath)}
test -x "$node" || node=node
exec "$node" ${shellQuote(programPath())} "$@"
`;
}
