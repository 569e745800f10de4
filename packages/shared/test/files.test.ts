import { linkSync, mkdirSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { needs, REPOSITORY, sandbox } from "@watchbill/testkit";
import { expect, test } from "vitest";
import {
  canonicalPath,
  createFile,
  readJson,
  readText,
  replaceFile,
  sweepTemporaryFiles,
} from "../src/files/index.ts";
import { MAX_RECORD_BYTES } from "../src/limits.ts";
import { DAY } from "../src/time.ts";

test("a file with a byte order mark and CRLF reads like a clean one", () => {
  const box = sandbox({ "a.json": '\ufeff{\r\n "a": 1 \r\n}\r\n' });
  expect(readJson(box.path("a.json"))).toEqual({ a: 1 });
  expect(readJson(box.path("missing.json"))).toBeUndefined();
});

test.each([
  ["not_utf8", Buffer.from("\ufeff{}", "utf16le")],
  ["bad_json", "{"],
  ["too_deep", `${"[".repeat(101)}${"]".repeat(101)}`],
  ["too_large", " ".repeat(MAX_RECORD_BYTES + 1)],
])("a bad file is named, with the code %s", (code, content) => {
  const box = sandbox({ "a.json": content });
  expect(() => readJson(box.path("a.json"))).toThrow(
    expect.objectContaining({ code, message: expect.stringContaining("a.json") }),
  );
});

needs("mkfifo", "things that are not files", () => {
  test("a FIFO or a folder is refused without waiting", async () => {
    const box = sandbox();
    await box.run("mkfifo", ["pipe"]);
    expect(() => readText(box.path("pipe"))).toThrow("not a regular file");
    expect(() => readText(box.project)).toThrow("not a regular file");
  });
});

test("createFile never replaces, and leaves no temporary file", () => {
  const box = sandbox();
  expect([createFile(box.path("a"), "first"), createFile(box.path("a"), "second")]).toEqual([true, false]);
  expect(box.read("a")).toBe("first");
  expect(readdirSync(box.project)).toEqual(["a"]);
  expect(statSync(box.path("a")).mode & 0o777).toBe(0o600);
});

test("a killed writer's leftover is cleared without harming the file that it is linked to", () => {
  const box = sandbox({ a: "live" });
  linkSync(box.path("a"), box.path("a.watchbill.tmp"));
  expect(createFile(box.path("a"), "other", { underLock: true })).toBe(false);
  expect(box.read("a")).toBe("live");
  expect(readdirSync(box.project)).toEqual(["a"]);
});

test("a writer without a lock clears what was left for its own file, and nothing else", () => {
  const others = ["a.b.k3j4.watchbill.tmp", "a.tmp", "b.k3j4.watchbill.tmp"];
  const box = sandbox(Object.fromEntries(["a.k3j4.watchbill.tmp", ...others].map((name) => [name, ""])));
  replaceFile(box.path("a"), "new");
  expect(readdirSync(box.project).sort()).toEqual(["a", ...others]);
});

test("writers without a lock all succeed, although each clears the others' temporary files", async () => {
  const box = sandbox();
  const script = `import { replaceFile } from "${REPOSITORY}/packages/shared/src/files/write.ts";
    for await (const _go of process.stdin) for (let n = 0; n < 100; n++) replaceFile("${box.path("a")}", "whole");`;
  const args = ["--import", "tsx", "--input-type=module", "-e", `console.log("ready"); ${script}`];
  const writers = [1, 2, 3].map(() => box.start("node", args, { cwd: REPOSITORY }));
  await Promise.all(writers.map((writer) => writer.printed(/^ready/)));
  for (const writer of writers) writer.process.stdin.end("go");
  for (const writer of writers) expect(await writer.finished).toMatchObject({ exitCode: 0, stderr: "" });
  expect([readdirSync(box.project), box.read("a")]).toEqual([["a"], "whole"]);
});

test("a write over the limit changes nothing", () => {
  const box = sandbox({ a: "kept" });
  expect(() => replaceFile(box.path("a"), "x".repeat(MAX_RECORD_BYTES + 1))).toThrow("limit of 8 MiB");
  expect(box.read("a")).toBe("kept");
});

test("the sweep takes only our own old temporary files", () => {
  const box = sandbox({ "a.x1.watchbill.tmp": "", "theirs.tmp": "", a: "" });
  expect(sweepTemporaryFiles(box.project, Date.now())).toEqual([]);
  expect(sweepTemporaryFiles(box.project, Date.now() + DAY)).toEqual(["a.x1.watchbill.tmp"]);
  expect(readdirSync(box.project).sort()).toEqual(["a", "theirs.tmp"]);
});

test("a canonical path follows links before `..`, and need not exist", () => {
  const box = sandbox();
  mkdirSync(box.path("real/deep"), { recursive: true });
  symlinkSync(box.path("real/deep"), box.path("link"));
  expect(canonicalPath(`${box.project}/link/../new/`)).toBe(box.path("real/new"));
  expect(canonicalPath("~/q")).toBe(`${canonicalPath(process.env.HOME)}/q`);
});
