import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { answerSchema } from "@watchbill/shared/schemas/answer";
import { askerSessionSchema, askSchema } from "@watchbill/shared/schemas/ask";
import { knownQueueSchema } from "@watchbill/shared/schemas/known-queue";
import { REPOSITORY, sandbox } from "@watchbill/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import * as z from "zod/mini";
import { cacheFolder, verbsFolder } from "../scripts/bundle/code-cache.ts";
import { precompiled } from "../scripts/bundle/precompiled.ts";
import { parserSource } from "../scripts/bundle/precompiled-schemas.ts";

const DIST = join(REPOSITORY, "packages/watchbill/dist");

const LIST_SCRIPTS = `
  const vm = require("node:vm");
  vm.Script = class extends vm.Script {
    constructor(source, options) {
      super(source, options);
      console.error(require("node:path").basename(options.filename), this.cachedDataRejected);
    }
  };`;

test("a common call loads one script, whose bytecode V8 accepts", async () => {
  const box = sandbox({ "list.cjs": LIST_SCRIPTS });
  box.repository();
  const scriptsOf = async (...args) => {
    const env = { NODE_OPTIONS: `--require ${box.path("list.cjs")}` };
    return (await box.run("watchbill", args, { env })).stderr;
  };
  expect(await scriptsOf("ask", "Ship it?", "--option", "Yes")).toBe("ask.v8 false\n");
  expect(await scriptsOf()).toBe("default.v8 false\n");
  expect(await scriptsOf("answer", "1=A")).toBe("answer.v8 false\n");
});

test("a verb that is a path loads no script from there", async () => {
  const box = sandbox({ "stray.v8": "This is no script." });
  const result = await box.run("watchbill", [`${"../".repeat(30)}${box.path("stray")}`]);
  expect(result).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("unknown command") });
});

// npm leaves an empty folder out of a tarball.
test.each([
  ["any saved bytecode, as under another Node", cacheFolder(DIST)],
  ["a folder of common calls", verbsFolder(DIST)],
])("without %s, a question is asked and answered as usual", async (_what, missing) => {
  const box = sandbox();
  box.repository();
  expect(readdirSync(verbsFolder(DIST))).toContain("ask.v8");
  cpSync(DIST, box.path("../dist"), { recursive: true, filter: (path) => path !== missing });
  const run = (...args) => box.run(box.path("../dist/bin.cjs"), args);
  const { id } = (await run("ask", "Ship it?", "--option", "Yes")).json;
  await run();
  await run("answer", "1=A");
  expect((await run("wait", id)).json).toMatchObject({ resolution: "A: Yes" });
});

test("an ask that lacks its optional fields still belongs to its asker", async () => {
  const box = sandbox();
  box.repository();
  const { id } = (await box.run("watchbill", ["ask", "Ship it?", "--option", "Yes"])).json;
  const stored = readdirSync(box.root, { recursive: true }).find((name) => name.endsWith(`${id}.open`));
  const { asker, fingerprint, keyed, asked_at } = box.readJson(box.root, stored);
  box.write({ [stored]: { asker, fingerprint, keyed, asked_at } }, box.root);
  const again = await box.run("watchbill", ["ask", "Ship it?", "--option", "Yes"]);
  expect(again.json.id).toBe(id);
  expect(again.stderr).not.toContain("cannot tell who asked");
});

const sometimesWrong = (right) =>
  fc.oneof({ weight: 40, arbitrary: right }, { weight: 1, arbitrary: fc.jsonValue() });

/** Values that fit a schema, but for a field here and there that is missing, unknown or of another type. */
function near({ def }) {
  const fitting = {
    string: () => fc.string(),
    number: () => fc.integer(),
    boolean: () => fc.boolean(),
    enum: () => fc.constantFrom(...Object.values(def.entries)),
    nullable: () => fc.option(near(def.innerType)),
    optional: () => near(def.innerType),
    default: () => near(def.innerType),
    array: () => fc.array(near(def.element), { maxLength: 2 }),
    object: () => {
      const fields = Object.entries(def.shape).map(([name, field]) => [name, near(field)]);
      return fc
        .tuple(fc.record(Object.fromEntries([...fields, ["unknown", fc.nat()]])), fc.nat(60))
        .map(([value, left]) => Object.fromEntries(Object.entries(value).toSpliced(left, 1)));
    },
  };
  return sometimesWrong(fitting[def.type]());
}

test.each(Object.entries({ askSchema, askerSessionSchema, answerSchema, knownQueueSchema }))(
  "the parser that the build makes of %s agrees with it",
  (name, schema) => {
    const parse = new Function("z", `return ${parserSource(name, schema)}`)(z);
    const built = precompiled(() => schema, parse);
    const outcomes = new Set();
    const agrees = (value) => {
      const { success, data } = schema.safeParse(value);
      const isFilledIn = success && Object.keys(data).some((key) => !(key in value));
      outcomes.add(success);
      expect(parse(value)).toEqual(success && !isFilledIn ? data : z.INVALID);
      expect(built.safeParse(value).data).toEqual(data);
    };
    fc.assert(fc.property(near(schema), agrees), { seed: 1, numRuns: 300 });
    expect(outcomes.size).toBe(2);
  },
);

test("the build refuses to compile a schema that holds a function", () => {
  expect(() => parserSource("trimmed", z.transform(String))).toThrow("trimmed holds a function");
});
