import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "@watchbill/testkit";
import { expect, test } from "vitest";

const OWNERS = ["lease-cli", "escalation-queue", "decision-registry"];
const MAY_IMPORT = {
  shared: [],
  "lease-cli": ["shared"],
  "escalation-queue": ["shared"],
  "decision-registry": ["shared", "escalation-queue"],
};

const sourceOf = (name) => join(REPOSITORY, "packages", name, "src");
const packages = readdirSync(join(REPOSITORY, "packages")).filter((name) => existsSync(sourceOf(name)));

test.each(packages)("%s imports only the layers below it", (name) => {
  const imported = readdirSync(sourceOf(name), { recursive: true })
    .filter((file) => file.endsWith(".ts"))
    .flatMap((file) => [
      ...readFileSync(join(sourceOf(name), file), "utf8").matchAll(/"@watchbill\/([\w-]+)/g),
    ])
    .map(([, other]) => other);
  const allowed = MAY_IMPORT[name] ?? ["shared", ...OWNERS];
  expect([...new Set(imported)].filter((other) => !allowed.includes(other))).toEqual([]);
});
