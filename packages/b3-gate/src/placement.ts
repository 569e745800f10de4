// Which files an entry of the footprint stands for. One that cannot be placed could stand for any.
import { posix } from "node:path";
import { isPattern, reaches, withoutNote } from "./footprint.ts";

/** What is tracked on main or on the task's branch. */
export interface Tree {
  files: readonly string[];
  /** Those of the files that are symbolic links. */
  links: readonly string[];
  /** The files that a pattern matches. */
  matching: (pattern: string) => Promise<string[]>;
}

const PLAIN_PATH = /^[\p{L}\p{M}\p{N}_.@+/-]*[\p{L}\p{M}\p{N}]$/u;
const FILE_NAME = /\.[\w-]+$|^([A-Z][a-z]+file|CHANGELOG|CODEOWNERS|LICENSE|NOTICE|README)$/;

/** The paths that `entry` covers, or undefined if it could be any. What a link leads to could be any. */
export async function place(entry: string, tree: Tree): Promise<string[] | undefined> {
  const meant = await pathsMeant(entry, tree);
  const isLinked = tree.links.some((link) => meant?.some((path) => reaches(link, path)));
  return isLinked ? undefined : meant;
}

async function pathsMeant(entry: string, { files, links, matching }: Tree): Promise<string[] | undefined> {
  const path = withoutNote(entry);
  const tracked = [entry, path].find((name) => files.some((file) => reaches(file, name)));
  if (tracked !== undefined) return [tracked];
  if (isNewFile(path, files)) {
    const passed = links.filter((link) => fold(path).includes(fold(link)));
    return [path, ...passed, ...files.filter((file) => resembles(file, path))];
  }
  const matches = isPattern(path) ? await matching(path) : [];
  return matches.length > 0 ? matches : undefined;
}

/** Past its tracked folders it must be plainly spelled, and not a bare word or two such as `none` or `n/a`. */
function isNewFile(path: string, files: readonly string[]): boolean {
  const parts = path.split("/");
  const known = parts.findIndex((_, index) => {
    const folder = `${parts.slice(0, index + 1).join("/")}/`;
    return !files.some((file) => file.startsWith(folder));
  });
  const isInKnownFolder = known > 0 && known === parts.length - 1;
  return (
    PLAIN_PATH.test(parts.slice(known).join("/")) && (isInKnownFolder || FILE_NAME.test(posix.basename(path)))
  );
}

/** Whether `name` could be `file` or its folder: in another case, from another folder, or as a module. */
export function resembles(file: string, name: string): boolean {
  return (
    fold(file).includes(fold(name)) ||
    fold(name).endsWith(fold(file)) ||
    fold(stemOf(file)).endsWith(fold(stemOf(name)))
  );
}

function stemOf(path: string): string {
  return path.slice(0, path.length - posix.extname(path).length);
}

function fold(name: string): string {
  return `/${name.normalize().toLowerCase().replaceAll(".", "/")}/`;
}
