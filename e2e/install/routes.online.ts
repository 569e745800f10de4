import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "@watchbill/testkit";
import { needsClients } from "@watchbill/testkit/clients";
import { TaskStore } from "@watchbill/testkit/tasks-db";
import { expect, test } from "vitest";
import { bin, version } from "../../package.json";
import { expectFirstAnswers } from "../clients/person.ts";
import { newcomer } from "./newcomer.ts";

/** Ask, watch, brief and answer, with whatever is installed in the prefix. */
async function expectWorkingLoop(box) {
  for (const name of Object.keys(bin)) expect((await box.run(name, ["--version"])).lines).toEqual([version]);

  const tasks = new TaskStore(box.repository({}, `loop-${crypto.randomUUID()}`), [{ id: 7 }]);
  const inProject = { cwd: join(tasks.path, "../../..") };
  const question = ["Drop it?", "--task-id", "7", "--option", "Drop", "--option", "Keep"];
  const agent = box.start("escalation-queue", ["ask", ...question, "--wait"], inProject);
  await agent.printed(/esc-7-1/);
  expect((await box.run("watcher-rearm", ["--timeout", "60"], inProject)).json.summary).toBe("Drop it?");
  const brief = await box.run("prepare-sitting", ["brief"], inProject);
  expect(brief.stderr).toBe("");
  const [, number] = brief.stdout.match(/### (\d+)\. esc-7-1/);
  await box.run("prepare-sitting", ["answer", `${number}=B`], inProject);
  expect((await agent.finished).json.resolution).toContain("Keep");
  expect((await box.run("queue-audit", ["tasks-db"], inProject)).json).toMatchObject({ count: 1 });
  tasks.connection.close();
}

async function expectEverything({ box, sh }) {
  await expectWorkingLoop(box);
  const installed = join((await sh("npm root -g")).stdout.trim(), "watchbill");
  for (const folder of ["skills", "examples", "docs", ".claude-plugin"]) {
    const files = (root) => readdirSync(join(root, folder), { recursive: true }).sort();
    expect(files(installed)).toEqual(files(REPOSITORY));
  }
  expect(existsSync(join(installed, "LICENSE"))).toBe(true);
  expect(await box.run(join(installed, "examples/tour.sh"))).toMatchObject({ exitCode: 0, stderr: "" });
}

/** An installation must not lean on the clone that npm made, or on a cache. */
function emptyCaches(box) {
  for (const name of readdirSync(box.home)) rmSync(join(box.home, name), { recursive: true });
}

test("npm 11 installs everything from a git URL", async () => {
  const user = await newcomer(11);
  await user.sh(`npm install -g '${user.url}'`);
  emptyCaches(user.box);
  await expectEverything(user);
});

test("npm 10 installs everything by packing a git URL, and installs over that again", async () => {
  const user = await newcomer(10);
  await user.sh(`tarball=$(npm pack -s '${user.url}') && npm install -g "./$tarball"`);
  await user.sh("npm install -g ./watchbill-*.tgz");
  emptyCaches(user.box);
  await expectEverything(user);
  user.box.write({ ".codex/config.toml": "" }, user.box.home);
  await user.sh("watchbill setup --yes && watchbill doctor && watchbill setup --yes --remove");
  await user.sh("npm uninstall -g watchbill");
  expect(readdirSync(join(user.box.root, "prefix/bin"))).toEqual([]);
});

test("a clone installs, and packs tarballs that each work alone", async () => {
  const builder = await newcomer(11);
  await builder.sh(`git clone --quiet '${builder.url.replace("git+", "")}' watchbill`);
  await builder.sh("cd watchbill; npm install -g .");
  await expectEverything(builder);
  await builder.sh("cd watchbill; npm run tarballs");
  expect(builder.box.git(["status", "--short"], join(builder.box.home, "watchbill"))).toBe("");

  const tarballs = join(builder.box.home, "watchbill/dist");
  for (const npmVersion of [10, 11]) {
    const { box, sh } = await newcomer(npmVersion);
    for (const [name, path] of Object.entries(bin)) {
      const tarball = join(tarballs, `watchbill-${path.split("/")[1]}-${version}.tgz`);
      expect((await sh(`npx --yes --package '${tarball}' ${name} --version`)).lines).toEqual([version]);
    }
    await sh(`npm install -g '${tarballs}'/*.tgz`);
    emptyCaches(box);
    await expectWorkingLoop(box);
    const scope = join(box.root, "prefix/lib/node_modules/@watchbill");
    for (const folder of readdirSync(scope)) {
      const licences = readFileSync(join(scope, folder, "dist/LICENSES.txt"), "utf8");
      expect(licences).toContain(readFileSync(join(REPOSITORY, "LICENSE"), "utf8").trim());
      expect(licences).toMatch(/^commander \d/m);
    }
  }
});

needsClients("the README's first lines", () => {
  test("let an agent in each client ask, and get its answer", async () => {
    const { box, sh, url } = await newcomer(11);
    await sh(`git clone --quiet '${url.replace("git+", "")}' watchbill; cd watchbill; npm install -g .`);
    box.repository({ "README.md": "A shop\n" });
    await expectFirstAnswers(box);
  });
});
