import { sandbox } from "@watchbill/testkit";
import { describe, expect, test } from "vitest";
import { readConfigFile } from "../src/project/config-file.ts";
import { foldProject } from "../src/project/name.ts";
import { findProjectRoot, findWorktree } from "../src/project/root.ts";

describe("the project root", () => {
  test("is the main checkout, from deep inside a linked worktree", () => {
    const box = sandbox();
    box.repository({ "src/a": "" });
    box.git(["worktree", "add", "../linked"]);
    expect(findProjectRoot(undefined, box.path("../linked/src"))).toBe(box.project);
    expect(findWorktree(box.path("../linked/src"))).toBe(box.path("../linked"));
  });

  test("of a submodule, and of its linked worktree, is the submodule's checkout", () => {
    const box = sandbox();
    box.repository();
    box.git(["-c", "protocol.file.allow=always", "submodule", "add", box.repository({}, "../lib"), "lib"]);
    box.git(["worktree", "add", box.path("../linked")], "lib");
    expect(findProjectRoot(undefined, box.path("lib"))).toBe(box.path("lib"));
    expect(findProjectRoot(undefined, box.path("../linked"))).toBe(box.path("lib"));
  });

  test("is shared by the worktrees of a bare repository", () => {
    const box = sandbox();
    box.git(["clone", "--bare", box.repository(), "../shop.git"]);
    box.git(["worktree", "add", "../one"], "../shop.git");
    expect(findProjectRoot(undefined, box.path("../one"))).toBe(box.path("../shop.git"));
  });

  test("is the current folder outside git, and a mistyped one is refused", () => {
    const box = sandbox();
    expect(findProjectRoot(undefined, box.project)).toBe(box.project);
    expect(() => findProjectRoot(box.path("typo"))).toThrow("--project-root is not a folder");
  });
});

test("project names fold, with aliases", () => {
  expect([" Dark--Factory_", "DF", "Groß"].map((name) => foldProject(name))).toEqual([
    "dark_factory",
    "dark_factory",
    "gross",
  ]);
  expect(foldProject("My-Shop", { my_shop: "Shop" })).toBe("shop");
  expect(foldProject("My-Shop", { my_shop: " " })).toBe("my_shop");
});

describe("the orchestrator config", () => {
  const load = (text, env = {}) => readConfigFile(sandbox({ "c.yaml": text }).path("c.yaml"), env);
  const reference = (inner) => `\${${inner}}`;

  test("has defaults when empty", () => {
    expect(load("")).toMatchObject({ escalation: { port: 8100 }, git: { main_branch: "main" } });
  });

  test("reads the same with a byte order mark and CRLF", () => {
    const clean = "git:\n  main_branch: trunk\nother: 1\n";
    expect(load(`\ufeff${clean.replaceAll("\n", " \r\n")}`)).toEqual(load(clean));
  });

  test("expands references, and lets ORCH_ variables win", () => {
    const text = [
      `escalation: {port: "${reference("PORT:8102")}", host: a}`,
      `git: {main_branch: "x${reference("B:-y")}$B", main_gate_mark_command: "${reference("UNSET")}"}`,
      `unblock_auto: {b3_merge_cap_per_24h: "${reference("CAP")}"}`,
    ].join("\n");
    expect(load(text, { CAP: "0", ORCH_ESCALATION__HOST: "b" })).toMatchObject({
      escalation: { port: 8102, host: "b" },
      git: { main_branch: "x-y$B", main_gate_mark_command: null },
      unblock_auto: { b3_merge_cap_per_24h: 0 },
    });
  });

  test("names the line of a fault", () => {
    expect(() => load("a: 1\ngit:\n\tmain_branch: x\n")).toThrow(/c\.yaml, line 3: Tabs/);
    expect(() => load("escalation:\n  port: lots\n")).toThrow(/c\.yaml, line 2: escalation\.port: .*number/);
  });
});
