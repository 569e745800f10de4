import { symlinkSync } from "node:fs";
import { sandbox, serveOnLoopback } from "@watchbill/testkit";
import { expect, test } from "vitest";

async function gauge(box, respond) {
  const url = `${await serveOnLoopback((_request, response) => respond(response))}/gauge`;
  return (...args) => box.run("queue-audit", ["invariants", "--url", url, ...args]);
}

const body = (...roots) => JSON.stringify({ served_at: "noon", INVARIANTS: roots });
const chain = (state, pins = null) => ({
  tag: "master",
  key: "k",
  state,
  link_id: 7,
  link_status: "blocked",
  at: null,
  pending_escalation_ids: pins,
});
const violation = (task_id, ledgered) => ({ tag: "master", task_id, ledgered });
const shop = (root, violations, chains) => ({
  root,
  project: "shop",
  status: "ok",
  terminal_tier: { unledgered_count: violations.filter(({ ledgered }) => !ledgered).length, violations },
  chains,
});
const BLIND = {
  root: "/srv/blog",
  project: "blog",
  status: "blind",
  error: "locked\nFINDING",
  terminal_tier: null,
  chains: null,
};

test("prints each kind of finding, and filters by real path", async () => {
  const box = sandbox();
  const chains = [
    ...["scheduled", "overdue", "broken", "ended", "paused"].map((state) => chain(state)),
    chain("paused", ["esc-7-1", "esc-7-2"]),
    chain("paused", []),
  ];
  const read = await gauge(box, (response) =>
    response.end(body(BLIND, shop(box.project, [violation(3, false), violation(4, true)], chains))),
  );
  const link = `shop (${box.project}) master/k link #7 blocked at=None`;
  const ofShop = [
    `FINDING terminal shop (${box.project}) unledgered=1: master#3`,
    `FINDING chain-overdue ${link}`,
    `FINDING chain-broken ${link}`,
    `paused ${link} pinned_by=None`,
    `paused ${link} pinned_by=['esc-7-1', 'esc-7-2']`,
    `paused ${link} pinned_by=[]`,
  ];
  expect(await read()).toMatchObject({
    exitCode: 0,
    lines: ["served_at noon", "FINDING blind blog (/srv/blog): locked FINDING", ...ofShop],
  });
  symlinkSync(box.project, box.path("../link"));
  expect((await read("../link")).lines.slice(1)).toEqual(ofShop);
  expect((await read("/srv/wiki")).lines[1]).toBe(
    `FINDING absent /srv/wiki: no record in roster (roots: /srv/blog ${box.project})`,
  );
});

test("--previous leaves only what is new", async () => {
  const box = sandbox();
  const violations = [violation(3, false)];
  const read = await gauge(box, (response) =>
    response.end(body(BLIND, shop("/srv/shop", violations, [chain("paused", [])]))),
  );
  box.write({ "last.json": (await read("--json")).stdout });
  violations.push(violation(5, false));
  expect((await read("--previous", "last.json")).lines.slice(1)).toEqual([
    "FINDING terminal shop (/srv/shop) unledgered=2: master#3 master#5",
  ]);
});

test.each([
  ["an error status", (response) => response.writeHead(503).end(body()), /HTTP 503/],
  ["a page that is not JSON", (response) => response.end("<html>"), /not valid JSON/],
  [
    "a root without its measurements",
    (response) => response.end(body({ ...BLIND, status: "ok" })),
    /terminal_tier/,
  ],
  ["a dropped connection", (response) => response.destroy(), /closed|reset/i],
  ["a body that never ends", (response) => response.write("{"), /no reply within/, "0.1"],
])("%s is unreadable", async (...[_name, respond, cause, timeout = "60"]) => {
  const { exitCode, lines } = await (await gauge(sandbox(), respond))("--timeout", timeout);
  expect([exitCode, lines]).toEqual([1, [expect.stringMatching(/^GAUGE UNREADABLE: /)]]);
  expect(lines[0]).toMatch(cause);
});

test("an address that cannot be used is refused without being repeated", async () => {
  const box = sandbox();
  const { host } = new URL(await serveOnLoopback((_request, response) => response.end(body())));
  for (const start of [
    "http://u:secret",
    "http://secret",
    "ftp://u:secret",
    "u:secret",
    "http://u:secret#",
  ]) {
    const url = `${start}@${host}/x`;
    const { exitCode, stdout, stderr } = await box.run("queue-audit", ["invariants", "--url", url]);
    expect(stdout + stderr, url).not.toContain("secret");
    expect([exitCode, stderr], url).toEqual([2, expect.stringContaining("--url")]);
  }
});
