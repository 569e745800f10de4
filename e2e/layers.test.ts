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
    .filter((file) => /\.tsx?$/.test(file))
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

function filesMatching(name, pattern) {
  return readdirSync(sourceOf(name), { recursive: true })
    .filter((file) => /\.tsx?$/.test(file) && pattern.test(readFileSync(join(sourceOf(name), file), "utf8")))
    .map((file) => `${name}/${file}`);
}

const [, , RULES, SURFACES] = LAYERS.map((layer) => layer.filter((name) => packages.includes(name)));

// Spelling a path that a flag gave is not touching a file.
const TOUCHES_FILES =
  /"node:fs|"proper-lockfile|"@watchbill\/(shared\/(lock|watch|folder-watch)|storage\/(files|postgres)\/)|(?<!import \{ canonicalPath \} from )"@watchbill\/shared\/files/;

/** Each reads or writes something other than queues, asks, decisions, leases and ledgers. */
const OTHER_FILES = {
  "agent-hooks/client-process.ts": "/proc",
  "agent-hooks/prompts/calls.ts": "signals between one session's hooks",
  "agent-hooks/prompts/dialog.ts": "the client's own status file",
  "agent-hooks/session-folder.ts": "signals between one session's hooks",
  "agent-hooks/wake/waker-file.ts": "signals between one session's hooks",
  "decision-registry/commands/priorities.ts": "the user's priorities.yaml",
  "docket/token.ts": "this host's secret",
  "escalation-queue/find-question.ts": "whether a folder is a checkout",
  "escalation-queue/mcp/peer.ts": "/proc",
  "escalations/orchestrator/token.ts": "the token file that a flag names",
  "lease-cli/gated-command.ts": "whether a program exists",
  "lease-cli/processes.ts": "/proc",
  "push/replies.ts": "this host's signing key",
  "queue-audit/store/memory.ts": "what this host's timers remember",
  "sitting/return-brief/store.ts": "the page that it writes for a person",
  "watch-shift/shift/checks.ts": "whether an orchestrator has a task store",
};

/** These install into the clients and check the installation. */
const OTHER_FOLDERS = ["watchbill/"];

test("outside the storage, only the listed files use files, locks or watches", () => {
  const found = [...RULES, ...SURFACES].flatMap((name) => filesMatching(name, TOUCHES_FILES));
  const listed = found.filter((file) => !OTHER_FOLDERS.some((folder) => file.startsWith(folder)));
  expect(listed.sort()).toEqual(Object.keys(OTHER_FILES).sort());
});

const PRINTS_OR_READS_ENVIRONMENT =
  /"@watchbill\/shared\/cli|\bprocess\.(env|stdout|stderr|cwd|exit)\b|\bconsole\./;

/** A package with a binary has its edge in `bin.ts`, `help.ts` and `commands/`. */
const isEdge = (file) => /\/((bin|help)\.ts$|commands\/)/.test(file);

/** Rules files that are about the calling process itself. */
const ABOUT_THE_PROCESS = {
  "lease-cli/identity.ts": "who is calling, from the variables that a client or lease-run sets",
  "lease-cli/inheritance.ts": "the environment that lease-run passes on",
  "lease-cli/listing.ts": "which leases are the caller's",
  "push/background.ts": "sends after the verb has printed, and warns of a failure",
  "push/channels.ts": "the environment that notify_command is run in",
  "push/ntfy/request.ts": "the server's token, which is never stored",
};

test("rules neither print nor read the environment", () => {
  const found = RULES.flatMap((name) => filesMatching(name, PRINTS_OR_READS_ENVIRONMENT));
  expect(found.filter((file) => !isEdge(file)).sort()).toEqual(Object.keys(ABOUT_THE_PROCESS).sort());
});
