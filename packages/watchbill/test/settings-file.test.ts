import fc from "fast-check";
import { expect, test } from "vitest";
import { applyEntries, has } from "../src/setup/entries.ts";
import { parseSettings, patchSettings } from "../src/setup/settings-file.ts";

const WANTED = [
  { path: ["permissions", "allow"], value: "Bash(watchbill ask *)", inList: true },
  { path: ["permissions", "allow"], value: { nested: ["item"] }, inList: true },
  { path: ["env", "ROOT"], value: "/a b" },
];

function edit(path, text, wanted, earlier = { entries: [], containers: [] }) {
  const settings = parseSettings(path, text);
  const additions = applyEntries(settings, wanted, earlier);
  return { text: patchSettings(path, text, settings), additions };
}

const settings = fc.record(
  {
    model: fc.string(),
    permissions: fc.record(
      { allow: fc.array(fc.string()), deny: fc.array(fc.string()) },
      { requiredKeys: [] },
    ),
    env: fc.record({ ROOT: fc.string(), OTHER: fc.string() }, { requiredKeys: [] }),
  },
  { requiredKeys: [] },
);

const LAYOUTS = [
  (text) => text.replace(/(?<![[{,])\n/g, ",\n"),
  (text) => `\uFEFF${text}\n`,
  (text) => text.replaceAll("\n", " // a note, {with marks}\n"),
  (text) => text.replaceAll("\n", "\r\n"),
];

test("however JSON is laid out, adding entries and taking them out gives back every character", () => {
  fc.assert(
    fc.property(settings, fc.constantFrom(0, 2, 4, "\t"), fc.subarray(LAYOUTS), (value, indent, steps) => {
      const original = steps.reduce((text, step) => step(text), JSON.stringify(value, null, indent));
      const added = edit("a.json", original, WANTED);
      expect(WANTED.filter((entry) => !has(parseSettings("a.json", added.text), entry))).toEqual([]);
      expect(edit("a.json", added.text, WANTED, added.additions).text).toBe(added.text);
      expect(edit("a.json", added.text, [], added.additions).text).toBe(original);
    }),
    { numRuns: 300 },
  );
});

test.each([
  '# mine  \n\n\n\nmodel = "x" \r\n[servers.a]\t\ncommand = "a"',
  '# mine\nmodel = "x" # why\nbig = 9007199254740993\n\n[servers.a]\ncommand = "a"\n\n# last\n',
  'model="x"\r\nservers = { a = { command = "a" } }\r\n[env]\r\nOTHER = "b"',
  '\uFEFFservers.a.command = "a"\nwhen = 2026-01-02T03:04:05Z\n',
  '[env]\nROOT = "/earlier" # mine\n\n[[skills.config]]\npath = "a"\n',
])("TOML comes back as it was: %j", (original) => {
  const wanted = [{ path: ["servers", "ours"], value: { command: "/a b", args: ["mcp"] } }, WANTED[2]];
  const added = edit("a.toml", original, wanted);
  expect(parseSettings("a.toml", added.text)).toMatchObject({ servers: { ours: { command: "/a b" } } });
  expect(edit("a.toml", added.text, [], added.additions).text).toBe(original);
});
