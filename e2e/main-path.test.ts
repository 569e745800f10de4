// docs/architecture.md lists the files of rules that an ask and an answer run through.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY, sandbox } from "@watchbill/testkit";
import { expect, test } from "vitest";

const MOST_FILES = 15;
const RULES = /packages\/(questions|escalations|decision-registry|push|lease-cli)\/src\/[^?)]+\.ts/;

function listedUnder(heading) {
  const page = readFileSync(join(REPOSITORY, "docs/architecture.md"), "utf8");
  const [section] = page.split(`### ${heading}\n`)[1].split("\n#");
  return section.match(new RegExp(RULES, "g")).sort();
}

/** Runs the source, and gives the files in which a function ran. */
async function filesRunBy(box, ...args) {
  const coverage = join(box.root, args[0]);
  const [loader, bin] = ["node_modules/tsx/dist/loader.mjs", "packages/watchbill/src/bin.ts"].map((path) =>
    join(REPOSITORY, path),
  );
  const env = { NODE_V8_COVERAGE: coverage };
  expect(await box.run("node", ["--import", loader, bin, ...args], { env })).toMatchObject({ exitCode: 0 });
  // The first is the module's own code. The loader adds `__name`, and a `<static_initializer>` to each class.
  const hasRun = ({ functionName, ranges }, index) =>
    index > 0 && ranges[0].count > 0 && !/^(__|<)/.test(functionName);
  return readdirSync(coverage)
    .flatMap((name) => box.readJson(coverage, name).result)
    .flatMap(({ url, functions }) => (functions.some(hasRun) && url.match(RULES)?.[0]) || [])
    .sort();
}

test("an ask and its answer run through the listed files of rules, and no others", async () => {
  const box = sandbox();
  box.repository();
  const ask = await filesRunBy(box, "ask", "Ship it?", "--option", "Yes", "--option", "No");
  await box.run("watchbill");
  const answer = await filesRunBy(box, "answer", "1=A");

  expect(ask).toEqual(listedUnder("An ask"));
  expect(answer).toEqual(listedUnder("An answer"));
  expect(Math.max(ask.length, answer.length)).toBeLessThanOrEqual(MOST_FILES);
});
