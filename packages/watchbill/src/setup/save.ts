import { accessSync, constants, lstatSync, readlinkSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { messageOf, unlessMissing, WatchbillError } from "@watchbill/shared/errors";
import { canonicalPath, ensureFolder, removeFile, replaceFile } from "@watchbill/shared/files";

export const isScript = (text: string): boolean => text.startsWith("#!");

/** A file keeps its mode. Without `text`, it is deleted. */
export function save(path: string, text: string | undefined): void {
  const target = linkTarget(path);
  if (text === undefined) return void removeFile(target);
  ensureFolder(dirname(target));
  replaceFile(target, text, {
    mode: isScript(text) ? 0o755 : statSync(target, { throwIfNoEntry: false })?.mode,
  });
}

/** Tools such as Nix link settings into a folder that is read-only. */
export function requireWritable(path: string): void {
  try {
    unlessMissing(() => accessSync(dirname(linkTarget(path)), constants.W_OK));
  } catch (error) {
    throw new WatchbillError("bad_settings", `${path} cannot be changed: ${messageOf(error)}`, {
      hint: "Make it a file that you can write, then run `watchbill setup` again.",
    });
  }
}

/** Settings are often links into a repository of dotfiles. The link must stay, even if it leads nowhere yet. */
function linkTarget(path: string): string {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  return linkTarget(resolve(canonicalPath(dirname(path)), readlinkSync(path)));
}
