import fc from "fast-check";
import { expect, test } from "vitest";
import { indentedJson, parseJson, parseJsonForRewrite, printableJson, spacedJson } from "../src/json.ts";

const values = fc
  .jsonValue({ stringUnit: "binary", maxDepth: 4 })
  .map((value) => JSON.parse(JSON.stringify(value)));

test("every form reads back as the same value", () => {
  fc.assert(
    fc.property(values, (value) => {
      for (const format of [indentedJson, spacedJson, printableJson]) {
        expect(JSON.parse(format(value))).toEqual(value);
      }
      expect(indentedJson(value)).toMatch(/^[\n -~]+$/);
      expect(spacedJson(value)).toMatch(/^[ -~]+$/);
      expect(printableJson(value)).not.toMatch(/\p{Cc}/u);
    }),
  );
});

test("the stored forms have the Python tools' spacing", () => {
  const value = { a: [1, { b: "é,\n" }], c: [], d: {} };
  expect(spacedJson(value)).toBe('{"a": [1, {"b": "\\u00e9,\\n"}], "c": [], "d": {}}');
  expect(indentedJson({ a: [], b: { c: null } })).toBe('{\n  "a": [],\n  "b": {\n    "c": null\n  }\n}');
});

test("a rewrite keeps an integer that a double cannot hold", () => {
  const text = '{"started_ns": 1772442900250000001, "n": 2}';
  expect(spacedJson(parseJsonForRewrite(text, "record"))).toBe(text);
});

test("Python's NaN and Infinity read as null and survive a rewrite, and text is left alone", () => {
  const text = '{"a": [NaN, Infinity, -Infinity, 0], "b": "\\", NaN, 0E-00001"}';
  expect(parseJson(text, "record")).toEqual({ a: [null, null, null, 0], b: '", NaN, 0E-00001' });
  expect(spacedJson(parseJsonForRewrite(text, "record"))).toBe(text);
  expect(() => parseJson('{"a": 1NaN}', "record")).toThrow("not valid JSON");
});
