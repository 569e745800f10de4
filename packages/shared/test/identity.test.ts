import { cpSync, readdirSync, renameSync, rmSync, utimesSync } from "node:fs";
import { sandbox } from "@watchbill/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { crossHostName, normalizeRemote } from "../src/project/cross-host-name.ts";
import { checkoutId, saveCheckoutId, wasAt } from "../src/project/identity.ts";
import { askerFromShell, isAskerOf } from "../src/session/asker.ts";

test("an id needs no write, survives a move, and once saved survives a copy", () => {
  const box = sandbox();
  box.repository({ a: "" });
  const before = readdirSync(box.path(".git"));
  const id = checkoutId(box.project);
  expect(readdirSync(box.path(".git"))).toEqual(before);
  const [moved, copy] = [box.path("../moved"), box.path("../copy")];
  renameSync(box.project, moved);
  expect(checkoutId(moved)).toBe(id);
  saveCheckoutId(moved);
  cpSync(moved, copy, { recursive: true });
  expect(checkoutId(copy)).toBe(id);
  rmSync(`${moved}/.git`, { recursive: true });
  box.git(["init", "--quiet"], moved);
  expect(checkoutId(moved)).not.toBe(id);
});

test("every spelling of a remote gives one name, without its password", () => {
  const word = fc.stringMatching(/^[a-z][a-z0-9-]{0,8}$/);
  fc.assert(
    fc.property(word, word, word, fc.constantFrom("", ".git", "/", ".git/"), (host, owner, name, end) => {
      const path = `${owner}/${name}${end}`;
      const spellings = [
        `git@${host}:${path}`,
        `${host}:/${path}`,
        `ssh://git@${host}:2222/${path}`,
        `https://me:p@ss@${host.toUpperCase()}/${path}`,
      ];
      expect(new Set(spellings.map(normalizeRemote))).toEqual(new Set([`${host}/${owner}/${name}`]));
    }),
  );
});

test.each([
  ["ssh://git@ssh.github.com:443/acme/shop.git", "https://github.com/acme/shop"],
  ["ssh://git@altssh.gitlab.com:443/acme/shop.git", "https://gitlab.com/acme/shop.git"],
  ["git@ssh.dev.azure.com:v3/acme/web/shop", "https://acme@dev.azure.com/acme/web/_git/shop"],
])("%s is the same remote as %s", (ssh, https) => {
  const box = sandbox();
  box.repository({ a: "" });
  box.git(["remote", "add", "origin", ssh]);
  expect(crossHostName(box.project, {})).toBe(normalizeRemote(https));
});

test("a remote that is a relative path starts from its checkout", () => {
  const box = sandbox();
  box.repository({ a: "" });
  box.git(["remote", "add", "origin", "../origin.git"]);
  expect(crossHostName(box.project, {})).toBe(box.path("../origin"));
});

test("a given name comes before origin, and origin before other remotes", () => {
  const box = sandbox();
  box.repository({ a: "" });
  const names = [crossHostName(box.project, {})];
  for (const change of [
    ["remote", "add", "fork", "git@example.com:me/shop.git"],
    ["remote", "add", "origin", "https://example.com/team/shop"],
    ["config", "watchbill.project", "The shop"],
  ]) {
    box.git(change);
    names.push(crossHostName(box.project, {}));
  }
  expect(names).toEqual([undefined, "example.com/me/shop", "example.com/team/shop", "The shop"]);
  expect(crossHostName(box.project, { WATCHBILL_PROJECT: "ci" })).toBe("ci");
});

test("a host's name tells askers apart only in a queue that several hosts share", () => {
  const asker = askerFromShell({}, sandbox().project);
  const elsewhere = { ...asker, host: "another" };
  expect([false, true].map((spansHosts) => isAskerOf(elsewhere, { asker }, { spansHosts }))).toEqual([
    true,
    false,
  ]);
});

test("a linked worktree that is restored from a copy is still the one that was there", () => {
  const box = sandbox();
  box.repository({ a: "" });
  box.git(["worktree", "add", "--quiet", "../side"]);
  const [side, now] = [box.path("../side"), Date.now()];
  const restoredAt = new Date(now + 60_000);
  utimesSync(box.path(".git/worktrees/side/commondir"), restoredAt, restoredAt);
  expect([now + 2000, now - 60_000].map((time) => wasAt(side, side, time))).toEqual([true, false]);
});
