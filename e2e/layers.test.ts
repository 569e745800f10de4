import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "@watchbill/testkit";
import { expect, test } from "vitest";

const LAYERS = [
  ["shared", "github"],
  ["storage"],
  ["escalations", "push", "lease-cli", "decision-registry", "questions"],
  [
    ...["escalation-queue", "sitting", "docket", "phone", "agent-hooks", "watch-shift", "watcher-rearm"],
    ...["queue-audit", "watchbill"],
  ],
  ["b3-gate", "recover-main", "attend-queue", "rate-guard", "admission"],
];

const sourceOf = (name) => join(REPOSITORY, "packages", name, "src");
const packages = readdirSync(join(REPOSITORY, "packages")).filter((name) => existsSync(sourceOf(name)));
const layerOf = (name) => LAYERS.findIndex((layer) => layer.includes(name));

function importsOf(name) {
  const imported = readdirSync(sourceOf(name), { recursive: true })
    .filter((file) => file.endsWith(".ts"))
    .flatMap((file) => [
      ...readFileSync(join(sourceOf(name), file), "utf8").matchAll(/"@watchbill\/([\w-]+)/g),
    ]);
  return [...new Set(imported.map(([, other]) => other))];
}

const imports = new Map(packages.map((name) => [name, importsOf(name)]));

test.each(packages)("%s imports only its own layer and those under it", (name) => {
  expect(layerOf(name)).not.toBe(-1);
  expect(imports.get(name).filter((other) => layerOf(other) > layerOf(name))).toEqual([]);
});

test.each(packages)("no chain of imports leads from %s back to it", (name) => {
  const reached = new Set(imports.get(name));
  for (const other of reached) for (const next of imports.get(other)) reached.add(next);
  expect([...reached]).not.toContain(name);
});
