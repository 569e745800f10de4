// A person's two ways in: a real terminal and a real browser.
import { stripVTControlCharacters } from "node:util";
import { findProgram, until } from "@watchbill/testkit";
import { chromium } from "playwright-core";
import { expect, onTestFinished } from "vitest";

export const [ENTER, ESCAPE, CTRL_C, CTRL_D] = ["\r", "\x1b", "\x03", "\x04"];

/** Runs `sit` on a pseudo-terminal, with its stdout in the file `result`. */
export function sit(box, flags = "") {
  const result = box.path(box.home, "result.json");
  const command = `stty cols 100 rows 50; exec prepare-sitting sit ${flags} > ${result}`;
  const child = box.start("script", ["-qec", command, "/dev/null"], { cwd: box.home });
  let seen = 0;
  const see = async (text) => {
    const at = () => stripVTControlCharacters(child.stdout).indexOf(text, seen);
    await until(() => at() >= 0 || !child.running);
    expect(stripVTControlCharacters(child.stdout).slice(seen)).toContain(text);
    seen = at() + text.length;
  };
  return {
    /** Waits for `prompt` to appear after the last one, then types. */
    async at(prompt, keys = "") {
      await see(prompt);
      child.process.stdin.write(keys);
    },
    async end() {
      const { exitCode, stdout } = await child.finished;
      return { exitCode, screen: stdout, result: box.readJson(result) };
    },
  };
}

export function launchChromium() {
  return chromium.launch({
    executablePath: findProgram("chromium"),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--no-first-run",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
    ],
  });
}

/** Serves the docket and opens it. `faults` collects script errors and breaches of the content policy. */
export async function openDocket(box, browser, { prepare, ...options } = {}) {
  const server = box.start("prepare-sitting", ["docket"], { cwd: box.home });
  const [url] = await server.printed(/^http:\S+(?=\n)/);
  const page = await browser.newPage(options);
  onTestFinished(() => page.close());
  page.setDefaultTimeout(60_000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  await prepare?.(page);
  await page.goto(url);
  return { server, page, faults, card: (text) => page.locator(".card", { hasText: text }) };
}

/** Asks as an agent would, without waiting, and returns the id. */
export async function ask(box, question, ...flags) {
  return (await box.run("escalation-queue", ["ask", question, "--json", ...flags])).json.id;
}

export async function show(box, id) {
  return (await box.run("escalation-queue", ["show", id])).json;
}

export const options = (...texts) => texts.flatMap((text) => ["--option", text]);

/** Three sessions that ask the same multi-select question, and wait for the answer. */
export async function startThreeAlike(box) {
  const args = [
    "ask",
    "Where?",
    ...options("iOS", "Android", "Web"),
    "--multi",
    "--recommend",
    "C",
    "--wait",
  ];
  const agents = [];
  for (const session of ["one", "two", "three"]) {
    const agent = box.start("escalation-queue", args, { env: { CLAUDE_CODE_SESSION_ID: session } });
    await agent.printed(/esc-/);
    agents.push(agent);
  }
  return agents;
}
