import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { Sandbox } from "@watchbill/testkit";
import { parse } from "unbash";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { commandsIn, commandsInConfig, faultsIn } from "./command-lines.ts";
import { BINARIES, helpReader } from "./help.ts";
import { fencesOf, inlineCodeOf, PAGES } from "./pages.ts";

const box = new Sandbox();
const helpFor = helpReader(box);
afterAll(() => box.dispose());

const SKILL_PAGES = PAGES.filter((page) => page.startsWith("skills/"));
const scriptsOf = (page) => fencesOf(page, "sh", "bash", "shell");

async function faultsOf(commands, whole) {
  const faults = [];
  for (const words of commands) {
    for (const fault of await faultsIn(words, helpFor, whole)) faults.push(`${words.join(" ")}: ${fault}`);
  }
  return faults;
}

test.each([
  ["lease-cli lease-take --name a", "no such verb: lease-take"],
  ["lease-cli lease-claim --name a --force", "no such flag: --force"],
  ["lease-cli lease-claim", "missing flag: --name"],
  ["lease-cli lease-claim --name", "no value: --name"],
  ["lease-cli lease-claim --name a --policy=steal", "no such choice: --policy steal"],
  ["lease-cli lease-run --name a -- watcher-rearm --levels", "no such flag: --levels"],
  ['if id=$(escalation-queue show); then echo "$id"; fi', "too few arguments"],
  ["true | timeout 5 escalation-queue ask Drop it", "too many arguments"],
])("the check catches %s", async (script, fault) => {
  expect(await faultsOf(commandsIn(script), true)).toEqual([expect.stringContaining(fault)]);
});

test.each(PAGES)("the binaries accept every command in %s", async (page) => {
  const scripts = scriptsOf(page);
  expect(scripts.flatMap((script) => parse(script).errors ?? [])).toEqual([]);
  const configs = fencesOf(page, "json").map((text) => JSON.parse(text));
  const whole = [...scripts.flatMap(commandsIn), ...configs.flatMap(commandsInConfig)];
  expect(await faultsOf(whole, true)).toEqual([]);
  expect(await faultsOf(inlineCodeOf(page).flatMap(commandsIn), false)).toEqual([]);
});

test.each(BINARIES)("every --help of %s has examples, which it accepts", async (binary) => {
  const verbs = (await helpFor(binary)).verbs.filter((verb) => verb !== "help");
  for (const path of [[], ...verbs.map((verb) => [verb])]) {
    const { examples } = await helpFor(binary, ...path);
    expect(examples, `${binary} ${path}`).not.toEqual([]);
    expect(await faultsOf(examples.flatMap(commandsIn), true)).toEqual([]);
  }
});

test("a skill's fences call only our binaries, by name", () => {
  const programs = SKILL_PAGES.flatMap(scriptsOf).flatMap(commandsIn);
  expect(programs.length).toBeGreaterThan(0);
  expect(programs.filter(([name]) => !BINARIES.includes(name))).toEqual([]);
});

test("a flag that a skill names on its own belongs to a verb that the skills use", async () => {
  const snippets = SKILL_PAGES.flatMap((page) => [...scriptsOf(page), ...inlineCodeOf(page)]);
  const known = [];
  for (const [binary, verb] of snippets.flatMap(commandsIn).filter(([name]) => BINARIES.includes(name))) {
    const own = await helpFor(binary);
    const { flags } = own.verbs.includes(verb) ? await helpFor(binary, verb) : own;
    known.push(...flags.flatMap(({ names }) => names));
  }
  const named = snippets.flatMap((text) => text.match(/^--[\w-]+/) ?? []);
  expect(named.length).toBeGreaterThan(0);
  expect(named.filter((flag) => !known.includes(flag))).toEqual([]);
});

test("the MCP tools that the pages call exist, with those parameters", async () => {
  const client = new Client({ name: "test", version: "0" });
  onTestFinished(() => client.close());
  const server = { command: "escalation-queue", args: ["mcp"], cwd: box.project, env: box.env };
  await client.connect(new StdioClientTransport(server));
  const tools = new Map((await client.listTools()).tools.map((tool) => [tool.name, tool.inputSchema]));

  const calls = PAGES.flatMap(inlineCodeOf).flatMap((text) => [...text.matchAll(/^([a-z]+_\w+)\((.*)\)$/g)]);
  expect(calls.length).toBeGreaterThan(0);
  for (const [call, name, list] of calls) {
    expect([...tools.keys()], call).toContain(name);
    const { properties, required = [] } = tools.get(name);
    const given = list.match(/\w+/g) ?? [];
    expect(Object.keys(properties), call).toEqual(expect.arrayContaining(given));
    expect(given, call).toEqual(expect.arrayContaining(required));
  }
});
