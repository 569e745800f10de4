import fc from "fast-check";
import { expect, test } from "vitest";
import { Family } from "../src/family.ts";
import { pullRequestPath, pullRequestsNamedIn } from "../src/rules/pull-requests.ts";
import { parseWake } from "../src/rules/wake.ts";

const URL = "https://github.com/acme/shop.js/pull/12";

test("whatever is put into a pull request's URL, only a plain API path comes out", () => {
  const odd = fc.string({ unit: fc.constantFrom(..."./-_a1 \n'\";$?#%@{}\\"), minLength: 1 });
  fc.assert(
    fc.property(fc.nat(URL.length), odd, (place, text) => {
      const path = pullRequestPath(URL.slice(0, place) + text + URL.slice(place));
      expect(path ?? "repos/a/b/pulls/1").toMatch(/^repos\/\w[\w-]*\/[\w.-]+\/pulls\/\d+$/);
    }),
    { numRuns: 1000 },
  );
  expect(pullRequestPath(URL)).toBe("repos/acme/shop.js/pulls/12");
});

test.each([`See ${URL}.`, `(${URL})`, `[PR #12](${URL}), then`, `<${URL}>`, `\`${URL}\``])(
  "%s names it",
  (text) => {
    expect(pullRequestsNamedIn(text)).toEqual([URL]);
  },
);

test("following parents ends, reads each once, and finds a cycle exactly when there is one", async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.option(fc.nat(5), { nil: undefined }), { minLength: 6, maxLength: 6 }),
      async (parents) => {
        const issues = parents.map((parent, index) => ({ key: `${index}`, parent: parent?.toString() }));
        const read = [];
        const family = new Family({ issue: async (key) => read.push(key) && issues[key] });
        for (const issue of issues) {
          const farAncestor = issues.reduce((current) => current && issues[current.parent], issue);
          expect((await family.lineage(issue, () => false)).cycle !== undefined).toBe(
            farAncestor !== undefined,
          );
        }
        expect(read).toEqual([...new Set(read)]);
      },
    ),
  );
});

test.each([
  ["slot-free on SHOP-4", { kind: "slot-free", subject: "SHOP-4" }],
  [" tick\r\n", { kind: "tick" }],
  ["todo on acme/shop#4.", { kind: "todo", subject: "acme/shop#4" }],
  [
    'worker-died on SHOP-4\n{"kind":"worker-died","role":"architect"}\n',
    { kind: "worker-died", subject: "SHOP-4", role: "architect" },
  ],
  ['{"from":"slack","channel_id":"C1"}', { kind: "slack-mention", channel: "C1" }],
])("the wake %j", (text, wake) => {
  expect(parseWake(text)).toEqual(wake);
});

test.each(["", "please take everything", "held on SHOP-4 {", "{}"])("%j is not a wake", (text) => {
  expect(() => parseWake(text)).toThrow(/expected a wake|not valid JSON/);
});
