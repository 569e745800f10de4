import {
  addExclusions,
  excludeList,
  readExclusions,
  removeExclusions,
} from "@watchbill/escalations/exclusions";
import { parseExclusions, withExclusions, withoutExclusions } from "@watchbill/escalations/rules/exclusions";
import fc from "fast-check";
import { expect, test } from "vitest";
import { project } from "./queue-fixture.ts";

test("exclude files keep their comments, and concurrent edits all land", async () => {
  const { box, queue } = await project([], {
    ".watcher-rearm-exclude-l2": "\ufeff# mine\r\n esc-1-1.json  # why\r\nesc-2-1",
  });
  const list = excludeList(queue, 2);
  await Promise.all(["esc-3-1", "esc-4-1", "esc-1-1"].map((id) => addExclusions(list, [id])));
  expect(await removeExclusions(list, ["esc-2-1"])).toBe(true);
  expect([...(await readExclusions(list))].sort()).toEqual(["esc-1-1", "esc-3-1", "esc-4-1"]);
  expect(box.read(list.location)).toContain("# mine\r\n esc-1-1.json  # why\r\n");
});

test("adding or removing an exclusion changes that id alone", () => {
  const text = fc.string({
    unit: fc.constantFrom("esc-1-1", "esc-1-10", ".json", "#", " ", "\n", "\r\n", "\r"),
  });
  fc.assert(
    fc.property(text, (given) => {
      const others = [...parseExclusions(given)].filter((id) => id !== "esc-1-1");
      expect(parseExclusions(withExclusions(given, ["esc-1-1"]))).toEqual(new Set([...others, "esc-1-1"]));
      expect(parseExclusions(withoutExclusions(given, ["esc-1-1"]))).toEqual(new Set(others));
    }),
  );
});
