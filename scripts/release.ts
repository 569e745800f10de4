// Changesets gives the packages their one version. This also gives it to the root and the plugin, and
// writes one changelog for them all, with every upgrade step in one list.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";

const TITLE = "# Changelog\n";

const read = (path: string): string => readFileSync(path, "utf8");

function section(title: string, texts: string[]): string {
  const body = texts.filter((text) => text !== "").map(asListItems);
  return body.length === 0 ? "" : `\n### ${title}\n\n${body.join("\n")}\n`;
}

function asListItems(text: string): string {
  return text.startsWith("- ") ? text : `- ${text.replace(/\n(?=.)/g, "\n  ")}`;
}

// Read first, since `changeset version` deletes them. Their file names give their order.
const changes = readdirSync(".changeset")
  .filter((name) => name.endsWith(".md"))
  .sort()
  .map((name) => {
    const body = read(`.changeset/${name}`).replace(/^---.*?^---/ms, "");
    const [news = "", steps = ""] = body.split(/^To upgrade:/m).map((part) => part.trim());
    return { news, steps };
  });
if (changes.length === 0)
  throw new Error("there is nothing to release; add a changeset with `pnpm changeset`");

execFileSync("node_modules/.bin/changeset", ["version"], { stdio: "inherit" });

const { version }: { version: string } = JSON.parse(read("packages/watchbill/package.json"));
for (const manifest of ["package.json", "skills/.claude-plugin/plugin.json"]) {
  writeFileSync(manifest, read(manifest).replace(/"version": ".*?"/, `"version": "${version}"`));
}

const news = section(
  "New",
  changes.map((change) => change.news),
);
const steps = section(
  "To upgrade",
  changes.map((change) => change.steps),
);
writeFileSync(
  "CHANGELOG.md",
  read("CHANGELOG.md").replace(TITLE, () => `${TITLE}\n## ${version}\n${news}${steps}`),
);
