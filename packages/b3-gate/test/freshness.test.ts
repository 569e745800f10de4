import { chmodSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { findStaleness } from "../src/freshness.ts";
import { project } from "./project.ts";

function site(files = {}) {
  const setup = project(files);
  const judge = async (changes = {}, worktree = setup.worktree) => {
    const where = { worktree, projectRoot: setup.box.project, policy: { cap: 6 } };
    const ruling = await findStaleness({ ...setup.proposal, ...changes }, where);
    return ruling === undefined ? "fresh" : `${ruling.verdict}: ${ruling.reason}`;
  };
  return { ...setup, judge };
}

test("finds a change on main however the footprint spells it, and no other", async () => {
  const { box, worktree, judge } = site({ "app/[id].ts": "", "app/i.ts": "", ":odd": "", "lib/a.ts": "" });
  box.commit({ "src/cart.ts": "new\n", "app/i.ts": "new\n", ":odd": "new\n", "src/née.ts": "" });
  const drifting = [
    ...["src/cart.ts", "./src//cart.ts", " src/cart.ts ", "src", "src/", ".", "", "../elsewhere", ":odd"],
    ...["src/cart.ts:12", "src/cart.ts:3-9:2", "src/cart.ts::Cart::add", "src/cart.ts#L4", "src/née.ts"],
    ...["src/cart.ts:12,40", "src/cart.ts::add()", "lib/a.ts:cart.ts"],
    ...["*.ts", "src/**/*.ts", "sr?", "src/{cart,till}.ts", "src/*.ts:4", "app/[ij].ts"],
    ...["cart.ts", "`src/cart.ts`", "notes.md:1, src/cart.ts:2", "src/cart.ts line 3", "src\\Cart.ts"],
    ...["shop/src/cart.ts", box.path(".worktrees/41/src/cart.ts"), "src/ne\u0301e.ts"],
    ...[`${worktree}/src/cart.ts`, box.path("src/cart.ts")],
  ];
  for (const entry of drifting) {
    expect(await judge({ files_referenced: [entry] }), entry).toMatch(
      /^drift: main has changed in the footprint/,
    );
  }
  for (const entry of [
    "app/[id].ts",
    "app/[id].ts:3",
    ...["lib/a.ts:12,40", "lib/a.ts::add()", "lib/a.ts::test_b[x-1]"],
    "lib",
    "lib/*.ts",
    "src/car",
    "new.ts",
    box.path("lib"),
  ]) {
    expect(await judge({ files_referenced: [entry] }), entry).toBe("fresh");
  }
  for (const files_referenced of [[], null, undefined, [":!src/cart.ts", "src"]]) {
    expect(await judge({ files_referenced })).toMatch(/^drift/);
  }
  for (const files_referenced of ["lib", "", 0, {}, [1], ["lib", null]]) {
    expect(await judge({ files_referenced })).toMatch(/^abort: files_referenced/);
  }
});

test("an entry that cannot be placed, or that leads through a link, drifts with the file meant", async () => {
  const { box, worktree, judge } = site({ "src/a.ts": "", "src/pkg/mod.py": "", "docs/real.md": "" });
  const links = { lib: "src", "README.md": "docs/real.md", "site/index.md": "../docs/real.md" };
  box.write({ "site/style.css": "" });
  for (const [link, target] of Object.entries(links)) symlinkSync(target, box.path(link));
  box.git(["add", "site", ...Object.keys(links)]);
  const sha = box.commit({});
  box.git(["merge", "--quiet", "main"], worktree);
  const verdict = (entry) => judge({ head_sha: sha, main_sha: sha, files_referenced: [entry] });
  const doubtful = [
    ...["lib/a.ts", "lib", "lib/*.ts", "shop/lib/a.ts", "README.md", "readme.md:3", "site", "site/*.md"],
    ...["pkg/*.py", "SRC/*.ts", "src.pkg.mod", "pkg.mod.run", "src/a", "src/a.js", "src/a.ts@L3", "src/..."],
    ...["<src/a.ts>", "[src/a.ts]", "**src/a.ts**", "notes.md, src/a.ts", "n/a", "none", "the whole repo"],
  ];
  for (const entry of doubtful) expect(await verdict(entry), entry).toBe("fresh");
  box.commit({ "src/a.ts": "new", "src/pkg/mod.py": "new", "docs/real.md": "new" });
  for (const entry of doubtful) expect.soft(await verdict(entry), entry).toMatch(/^drift: main has changed/);
  expect(await verdict("n/a")).toContain('"n/a"');
});

test("a plain new file stays fresh while main changes elsewhere", async () => {
  const { box, judge } = site({ "app/[id]/page.tsx": "", "bin/build": "" });
  box.commit({ "src/cart.ts": "new\n", "notes.md": "new\n" });
  for (const entry of [
    ...["src/till.ts", "src/cart.test.ts", "src/till.ts (new)", "new/folder/née.py", "ruff.toml"],
    ...[".gitignore", "Dockerfile", "bin/deploy", "app/[id]/loading.tsx"],
  ]) {
    expect(await judge({ files_referenced: [entry] }), entry).toBe("fresh");
  }
});

test("compares trees: a revert is no drift, but a mode change or a rename is", async () => {
  const { box, judge } = site();
  box.commit({ "src/cart.ts": "new\n" });
  box.commit({ "src/cart.ts": "cart\n" });
  expect(await judge()).toBe("fresh");
  chmodSync(box.path("src/cart.ts"), 0o755);
  box.git(["mv", "notes.md", "moved.md"]);
  box.git(["commit", "--quiet", "--all", "--message", "Move"]);
  expect(await judge()).toMatch(/^drift.*src\/cart.ts/);
  expect(await judge({ files_referenced: ["notes.md"] })).toMatch(/^drift.*notes.md/);
});

test("a file of main's or of the task's is not mistaken for a changed one of the same name", async () => {
  const { box, worktree, judge } = site({ "docs/notes.md": "" });
  const head_sha = box.commit({ "cart.ts": "" }, worktree);
  box.commit({ "src/cart.ts": "new\n", "docs/notes.md": "new\n" });
  expect(await judge({ head_sha, files_referenced: ["notes.md:3", "cart.ts", "lib/cart.ts"] })).toBe("fresh");
});

test("a task in a clone drifts with the project's main", async () => {
  const { box, judge } = site();
  box.git(["clone", "--quiet", ".", "../clone"]);
  expect(await judge({}, box.path("../clone"))).toBe("fresh");
  box.commit({ "src/cart.ts": "new\n" });
  expect(await judge({}, box.path("../clone"))).toMatch(/^drift: main has changed/);
});

test("aborts where git has been told to overlook an edit, but not for a sparse checkout", async () => {
  const { box, worktree, judge } = site();
  box.git(["sparse-checkout", "set", "docs"], worktree);
  expect(await judge()).toBe("fresh");
  box.git(["update-index", "--assume-unchanged", "notes.md"], worktree);
  box.write({ "notes.md": "edited\n" }, worktree);
  expect(await judge()).toMatch(/^abort.*uncommitted.*notes.md/);
});

test("no tag, diff driver or odd main_sha hides drift", async () => {
  const { box, judge } = site();
  box.git(["tag", "main"]);
  box.git(["config", "diff.external", "true"]);
  box.commit({ "src/cart.ts": "new\n" });
  box.git(["branch", "deadbeef", "refs/heads/main"]);
  expect(await judge()).toMatch(/^drift: main has changed/);
  expect(await judge({ main_sha: "deadbeef" })).toMatch(/^drift: the footprint cannot be compared/);
  for (const changes of [
    { main_sha: "main" },
    { main_sha: "--output=x" },
    { main_sha: "" },
    { head_sha: null },
  ]) {
    expect(await judge(changes)).toMatch(/^drift: no sha anchor/);
  }
});

test("aborts unless the worktree is the one that was investigated, as it was", async () => {
  const { box, worktree, proposal, judge } = site();
  expect(await judge({}, box.home)).toMatch(/^abort.*rev-parse/);
  expect(await judge({}, box.path("gone"))).toMatch(/^abort.*rev-parse.*not a folder/);
  expect(await judge({}, `${worktree}/src`)).toMatch(/^abort.*not a worktree root/);
  expect(await judge({ head_sha: proposal.head_sha.slice(0, 12) })).toMatch(/^abort: HEAD has moved/);
  box.write({ "notes.md": "edited\n" }, worktree);
  expect(await judge()).toMatch(/^abort.*uncommitted.*notes.md/);
  box.git(["checkout", "--quiet", "notes.md"], worktree);
  box.commit({});
  box.git(["merge", "--quiet", "--no-ff", "--no-commit", "main"], worktree);
  expect(await judge()).toMatch(/^abort.*unfinished merge/);
});
