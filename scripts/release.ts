// Follows `changeset version`, which knows only the packages. They share one version: this gives it to
// the root and the plugin, and moves their changelogs into one.
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";

const TITLE = "# Changelog\n";

const read = (path: string): string => readFileSync(path, "utf8");

const released = readdirSync("packages")
  .map((folder) => `packages/${folder}`)
  .filter((folder) => existsSync(`${folder}/CHANGELOG.md`))
  .map((folder) => {
    const { bin, version }: { bin: object; version: string } = JSON.parse(read(`${folder}/package.json`));
    const log = `${folder}/CHANGELOG.md`;
    // Under the headings, each change is a list item.
    const changes = read(log).match(/^(- | {2}).*/gm) ?? [];
    return { binary: Object.keys(bin).join(", "), version, log, changes };
  });

const version = released[0]?.version;
if (version !== undefined) {
  for (const manifest of ["package.json", "skills/.claude-plugin/plugin.json"]) {
    writeFileSync(manifest, read(manifest).replace(/"version": ".*?"/, `"version": "${version}"`));
  }
  const sections = released
    .filter(({ changes }) => changes.length > 0)
    .map(({ binary, changes }) => `\n### ${binary}\n\n${changes.join("\n")}\n`);
  const earlier = existsSync("CHANGELOG.md") ? read("CHANGELOG.md").replace(TITLE, "") : "";
  writeFileSync("CHANGELOG.md", `${TITLE}\n## ${version}\n${sections.join("")}${earlier}`);
  for (const { log } of released) rmSync(log);
}
