// Where a running docket can be reached from outside. The link holds no token, since whoever reads a push
// must not gain the right to answer: it works only in a browser that has opened the docket's own link.
import { dirname, join } from "node:path";
import { ensureFolder, readText, removeFile, replaceFile } from "./files/index.ts";
import { fleetRoot } from "./fleet.ts";

function linkPath(): string {
  return join(fleetRoot(), "sitting", "docket-link");
}

/** Undefined unless this host serves a docket with `--public-url`. Given a question, it opens that one. */
export function docketLink(question?: { project: string; id: string }): string | undefined {
  const link = readText(linkPath())?.trim();
  if (!link || question === undefined) return link || undefined;
  return `${link}#${encodeURIComponent(`${question.project}/${question.id}`)}`;
}

/** Returns what takes the link away again. */
export function publishDocketLink(link: string): () => void {
  ensureFolder(dirname(linkPath()));
  replaceFile(linkPath(), `${link}\n`);
  return () => removeFile(linkPath());
}
