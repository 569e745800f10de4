// The walk must be able to fail, so here it meets programs with the faults that it looks for.
import { needs, sandbox } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { Walk } from "./walk.ts";

const PRELUDE = `
  const fs = require("node:fs");
  const record = process.cwd() + "/record.json";
  const sync = (name) => fs.fsyncSync(fs.openSync(name, "r"));
  const stage = (name = record + ".watchbill.tmp") => (fs.writeFileSync(name, "[2]"), sync(name), name);
  const save = (staged = stage()) => (fs.renameSync(staged, record), sync("."));
  const done = () => fs.writeSync(1, "saved");`;

function walkOf(script) {
  const box = sandbox({ "../flawed.cjs": PRELUDE + script });
  return Walk.begin(box, {
    title: "flawed",
    command: [box.path("../flawed.cjs")],
    files: { "record.json": "[1]" },
  });
}

needs("strace", "the walk", () => {
  test.each([
    ['fs.renameSync(stage(), record); done(); sync(".")', /prints before syncing the name/],
    [
      'fs.writeFileSync(record + "~", "[2]"); save(record + "~"); done()',
      /never syncs the contents of \S+json$/m,
    ],
  ])("sees a missing sync in: %s", async (script, problem) => {
    expect((await walkOf(script)).checkUndisturbed().join("\n")).toMatch(problem);
  });

  test.each([
    [/is unreadable/, "SIGKILL", 0, 'stage(record); sync("."); done()'],
    [/is lost/, "SIGKILL", 1, "fs.rmSync(record, { force: true }); save(); done()"],
    [/success is claimed without/, "ENOSPC", 0, "try { save() } catch {} done()"],
    [/does not sync/, "SIGKILL", 3, 'if (fs.readFileSync(record, "utf8") === "[1]") save(); done()'],
    [
      /left behind/,
      "SIGKILL",
      1,
      'save(stage(record + "." + Math.random().toFixed(9).slice(-8) + ".watchbill.tmp")); done()',
    ],
    [
      /retry exits 1/,
      "SIGKILL",
      1,
      'fs.mkdirSync(record + ".lock"); save(); fs.rmdirSync(record + ".lock"); done()',
    ],
    [/retry leaves/, "SIGKILL", 1, 'fs.appendFileSync(record, " "); sync(record); sync("."); done()'],
  ])("reports %s", async (problem, fault, index, script) => {
    const walk = await walkOf(script);
    expect(walk.checkUndisturbed()).toEqual([]);
    expect((await walk.checkFault(index, fault)).join("\n")).toMatch(problem);
  });
});
