import { caseFold } from "../text.ts";

export type ProjectAliases = Readonly<Record<string, string>>;

/** Stored records use this one, so it cannot be left to the settings. */
const BUILT_IN_ALIASES: ProjectAliases = { df: "dark_factory" };

/** The spelling in which project names are stored and compared. `aliases` come from the settings. */
export function foldProject(name: string, aliases: ProjectAliases = {}): string {
  const folded = foldSpelling(name);
  const alias = Object.entries({ ...aliases, ...BUILT_IN_ALIASES }).find(
    ([spelling]) => foldSpelling(spelling) === folded,
  );
  return foldSpelling(alias?.[1] ?? "") || folded;
}

function foldSpelling(name: string): string {
  return caseFold(name.trim()).replace(/[-_]+/g, "_").replace(/^_|_$/g, "");
}
