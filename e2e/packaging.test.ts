import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY, sandbox } from "@watchbill/testkit";
import { expect, test } from "vitest";

const read = (...parts) => readFileSync(join(REPOSITORY, ...parts), "utf8");
const root = JSON.parse(read("package.json"));
const workspace = readdirSync(join(REPOSITORY, "packages"))
  .map((folder) => `packages/${folder}`)
  .filter((folder) => existsSync(join(REPOSITORY, folder, "package.json")))
  .map((folder) => ({ folder, ...JSON.parse(read(folder, "package.json")) }));
const packages = workspace.filter(({ bin }) => bin);

test("the root installs every package's binary, and has no dependency that would break that", () => {
  const binaries = packages.flatMap(({ folder, bin }) =>
    Object.entries(bin).map(([name, file]) => [name, `${folder}/${file}`]),
  );
  expect(root.bin).toEqual(Object.fromEntries(binaries));
  expect([root.dependencies, root.workspaces]).toEqual([undefined, undefined]);
});

test("the root's tools have exact versions, since npm reads them and knows no catalog: or workspace:", () => {
  expect(Object.entries(root.devDependencies).filter(([, version]) => !/^\d/.test(version))).toEqual([]);
});

test("every binary and the plugin have the root's version", async () => {
  const box = sandbox();
  for (const name of Object.keys(root.bin)) {
    expect((await box.run(name, ["--version"])).lines, name).toEqual([root.version]);
  }
  expect(JSON.parse(read("skills/.claude-plugin/plugin.json")).version).toBe(root.version);
});

test.each(packages)(
  "$name declares what it loads, and carries the licences of what it bundles",
  (manifest) => {
    const dist = join(manifest.folder, "dist");
    const chunks = readdirSync(join(REPOSITORY, dist)).filter((file) => file.endsWith(".cjs"));
    const code = chunks.map((file) => read(dist, file)).join("\n");
    const loadsSqlite = code.includes('require("@photostructure/sqlite")');
    expect(Object.keys(manifest.dependencies ?? {})).toEqual(loadsSqlite ? ["@photostructure/sqlite"] : []);

    const licences = read(dist, "LICENSES.txt");
    expect(licences).toContain(read("LICENSE").trim());
    const regions = code.matchAll(/^\/\/ \S*node_modules\/((?:@[^/]+\/)?[^/]+)\//gm);
    const bundled = new Set([...regions].map(([, name]) => name));
    expect(bundled).toContain("commander");
    for (const name of bundled) expect(licences).toContain(`\n\n${name} `);
  },
);

test("a release gives everything one version and one changelog, from the changesets as they stand", async () => {
  const box = sandbox();
  const manifests = [".", "testkit", "e2e", "bench", ...workspace.map(({ folder }) => folder)].map(
    (folder) => `${folder}/package.json`,
  );
  for (const path of [...manifests, ".changeset", "skills/.claude-plugin", "pnpm-workspace.yaml"]) {
    cpSync(join(REPOSITORY, path), box.path(path), { recursive: true });
  }
  symlinkSync(join(REPOSITORY, "node_modules"), box.path("node_modules"));
  box.write({
    ".changeset/trial.md": '---\n"@watchbill/sitting": major\n---\n\nA first line.\n\nTo upgrade: a step.\n',
    "CHANGELOG.md": "# Changelog\n\n## 0.0.1\n\nEarlier.\n",
  });
  const released = await box.run("node_modules/.bin/tsx", [join(REPOSITORY, "scripts/release.ts")]);
  expect(released).toMatchObject({ exitCode: 0 });

  const next = `${Number.parseInt(root.version, 10) + 1}.0.0`;
  for (const path of [...manifests, "skills/.claude-plugin/plugin.json"]) {
    expect(box.readJson(path).version, path).toBe(next);
  }
  expect(box.read("CHANGELOG.md")).toMatch(
    new RegExp(
      `^# Changelog\n\n## ${next}\n\n### New\n.*- A first line.\n.*### To upgrade\n.*- a step.\n.*## 0.0.1`,
      "s",
    ),
  );
  expect(packages.filter(({ folder }) => existsSync(box.path(folder, "CHANGELOG.md")))).toEqual([]);
});
