// Where a running docket can be reached from outside. The link holds no token, since whoever reads a push
// must not gain the right to answer: it works only in a browser that has opened the docket's own link.
import { dirname, join } from "node:path";
import { sha256 } from "./digest.ts";
import { ensureFolder, readText, removeFile, replaceFile } from "./files/index.ts";
import { fleetRoot } from "./fleet.ts";

function linkPath(): string {
  return join(fleetRoot(), "sitting", "docket-link");
}

/** The end of the page's address that names a question. Ids repeat between queues, so it is made of the key. */
export function docketFragment(key: readonly string[]): string {
  return `#${sha256(JSON.stringify(key), 12)}`;
}

/** The link to a question. Undefined unless this host serves a docket with `--public-url`. */
export function docketLink({ key }: { key: readonly string[] }): string | undefined {
  const link = readText(linkPath())?.trim();
  return link ? link + docketFragment(key) : undefined;
}

/** Returns what takes the link away again. */
export function publishDocketLink(link: string): () => void {
  ensureFolder(dirname(linkPath()));
  replaceFile(linkPath(), `${link}\n`);
  return () => removeFile(linkPath());
}
