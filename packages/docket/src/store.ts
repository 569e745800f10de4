import { randomBytes } from "node:crypto";
import { dirname, extname, join } from "node:path";
import { sittingFolder } from "@watchbill/questions/ledger/store";
import { WatchbillError } from "@watchbill/shared/errors";
import { createFile, ensureFolder, listFolder, readText } from "@watchbill/shared/files";

export interface Content {
  type: string;
  body: string;
}

const TYPES: Readonly<Record<string, string>> = {
  ".html": "text/html",
  ".css": "text/css",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
};

/** The page's built files by their paths, read once so that no request ever names a file. */
export function readAssets(): Map<string, Content> {
  const folder = join(import.meta.dirname, "page");
  return new Map(
    listFolder(folder).map((name) => [
      name === "index.html" ? "/" : `/${name}`,
      { type: TYPES[extname(name)] ?? "text/plain", body: readText(join(folder, name)) ?? "" },
    ]),
  );
}

export function randomToken(): string {
  return randomBytes(16).toString("hex");
}

/** The token that outlives a restart, so that a phone's bookmark keeps working. */
export function stableToken(): string {
  const path = join(sittingFolder(), "docket-token");
  ensureFolder(dirname(path));
  createFile(path, `${randomToken()}\n`);
  const token = readText(path)?.trim() ?? "";
  if (/^[\w-]{32,}$/.test(token)) return token;
  throw new WatchbillError("bad_token", `${path} does not hold a token of 32 or more letters and digits`, {
    hint: "Delete the file to get a new one.",
  });
}
