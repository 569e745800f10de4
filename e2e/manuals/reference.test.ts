import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY, sandbox } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { readPage, tokensOf } from "./pages.ts";

/** What our own processes pass to each other, and what every program reads. */
const INTERNAL = ["PATH", "WATCHBILL_CLIENT_PID", "WATCHBILL_LAUNCHER", "WATCHBILL_WAKER"];

const { bin } = JSON.parse(readPage("package.json"));

const filesIn = (folder) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]));

test("the reference is what `npm run reference` writes", async () => {
  const box = sandbox();
  const [tsx, script] = ["node_modules/.bin/tsx", "scripts/reference/main.ts"].map((path) =>
    join(REPOSITORY, path),
  );
  expect(await box.run(tsx, [script, "fresh"])).toMatchObject({ exitCode: 0, stderr: "" });
  expect(filesIn(join(REPOSITORY, "docs/reference"))).toEqual(filesIn(box.path("fresh")));
});

test("the reference names every environment variable that the code reads", () => {
  const sources = readdirSync(join(REPOSITORY, "packages"))
    .filter((name) => name !== "node_modules")
    .map((name) => `packages/${name}/src`)
    .flatMap((folder) =>
      readdirSync(join(REPOSITORY, folder), { recursive: true }).map((file) => join(folder, file)),
    )
    .filter((file) => file.endsWith(".ts"));
  const names = /(?<=\benv\.)[A-Z][A-Z_]+\b|(?<=")(?:WATCHBILL|ADMISSION)_[A-Z_]+(?=")/g;
  const read = new Set(sources.flatMap((file) => readPage(file).match(names) ?? []));
  const pages = ["settings", "admission"].map((name) => readPage(`docs/reference/${name}.md`));
  const known = [...INTERNAL, ...pages.join("").replaceAll("\\", "").match(/\w+/g)];
  expect(read).toContain("CLAUDE_FLEET_ROOT");
  expect([...read].filter((name) => !known.includes(name))).toEqual([]);
});

// `watchbill` takes the details of other binaries whole, with verbs that it does not have.
test.each(Object.keys(bin).filter((name) => name !== "watchbill"))(
  "the details of %s are of its verbs",
  async (name) => {
    const { details } = await import(join(REPOSITORY, bin[name], "../../src/help.ts"));
    const verbs = tokensOf(`docs/reference/${name}.md`, "heading").map(({ text }) => text);
    expect(["", ...verbs]).toEqual(expect.arrayContaining(Object.keys(details)));
  },
);
