// One text with every trick in it, in every field that an agent writes, through everything that shows it.
import { existsSync, readdirSync } from "node:fs";
import { needs, sandbox } from "@watchbill/testkit";
import { ntfyStandIn } from "@watchbill/testkit/ntfy";
import { expect, onTestFinished, test } from "vitest";
import { CTRL_C, launchChromium, openDocket, sit } from "../sitting/person.ts";
import { capped, onTerminal, populate, QUEUE, VIEWS } from "./fleet.ts";
import { structureOf } from "./markdown.ts";

const HOSTILE = [
  "-x SEEN \x1b]0;title\x07\x1b[2J\x9b31m\x08\u202e\rFORGED\u2028FORGED",
  "FORGED=1",
  "## FORGED",
  "```",
  "<img src=x onerror=alert(1)> [a](b) | \\| `$(touch pwned)` ../../up",
].join("\n");

/** What a terminal acts on, apart from line breaks, tabs and our own erasing of a progress line. */
const CONTROL = /[^\P{Cc}\n\t]|[\u2028\u202e]/u;

function expectInert(shown, where) {
  expect.soft(shown.replaceAll("\r\x1b[K", ""), where).not.toMatch(CONTROL);
  expect.soft(shown, where).not.toMatch(/^(## )?FORGED/m);
}

async function prepared(text) {
  const box = populate(sandbox(), text);
  expect((await capped(box, "prepare-sitting record --from ../preparation.json")).exitCode).toBe(0);
  return box;
}

async function expectEveryViewInert(run) {
  const box = await prepared(HOSTILE);
  for (const view of VIEWS) {
    const { stdout, stderr } = await run(box, view);
    expectInert(stdout + stderr, view);
    // These name a file or an id, and quote nothing.
    if (!/return-brief|pinned|park/.test(view)) expect.soft(stdout + stderr, view).toContain("SEEN");
  }
}

test("in a pipe, no command passes on an escape sequence or a forged line", () =>
  expectEveryViewInert(capped));

needs("script", "on a terminal", () => {
  test("no command passes on an escape sequence or a forged line", () => expectEveryViewInert(onTerminal));

  test("nor does a sitting, which draws with escape sequences of its own", async () => {
    const person = sit(populate(sandbox(), HOSTILE));
    await person.at("SEEN");
    await person.at("Dismiss", CTRL_C);
    const { screen } = await person.end();
    for (const trick of ["\x1b]", "\x1b[2J", "\x07", "\x9b", "\u202e", "\nFORGED"])
      expect(screen).not.toContain(trick);
  });
});

test("the brief, return brief, digest and handover have the same Markdown structure as with plain words", async () => {
  const pagesWith = async (text) => {
    const box = await prepared(text);
    const { stdout } = await capped(box, "prepare-sitting brief");
    for (const verb of ["return-brief", "digest", "handover --reason done"])
      await capped(box, `prepare-sitting ${verb}`);
    const files = ["../fleet/sitting/return-brief.md", `${QUEUE}/afk-digest.md`, `${QUEUE}/l2-handover.md`];
    return [stdout, ...files.map((file) => box.read(file))];
  };
  // The slash keeps it, too, from being a member's id.
  const [hostile, plain] = await Promise.all([pagesWith(HOSTILE), pagesWith("plain/words")]);
  for (const [index, page] of hostile.entries()) {
    expect(page).toContain("SEEN");
    expectInert(page, page.slice(0, 20));
    expect(structureOf(page)).toEqual(structureOf(plain[index]));
  }
});

test("a push carries the text, and no escape sequence or header from it", async () => {
  const box = populate(sandbox(), HOSTILE);
  const { url, pushes } = await ntfyStandIn();
  box.write({ "../fleet/watchbill.json": { ntfy_url: url } });
  await box.run("watcher-rearm", ["--level", "2", "--ntfy-url", url]);
  await box.run("escalation-queue", ["ask", `--option=${HOSTILE}`, "--", HOSTILE]);
  await box.run("queue-audit", ["forgotten"]);
  expect(pushes).toHaveLength(3);
  for (const { title, message, headers } of pushes) {
    expect(message).toContain("SEEN");
    expect(title + message).not.toMatch(CONTROL);
    expect(Object.keys(headers).join()).not.toMatch(/forged/i);
  }
});

test.each(["fix #12", "$(touch pwned)", "it's `touch pwned`", "--help", "a  \u3000*"])(
  "the task %s is asked, parked and answered, and the commands printed for it can be pasted",
  async (task) => {
    const box = sandbox();
    const paste = (command) => box.run("sh", ["-c", command]);
    const asked = await box.run("escalation-queue", [
      "ask",
      "Why?",
      `--task-id=${task}`,
      "--wait",
      "--timeout=0",
    ]);
    const { id, hint } = asked.json;
    const { decision_id, queue_dir } = (await box.run("decision-registry", ["park", id])).json;
    expect((await box.run("watcher-rearm", ["--timeout", "0.01"])).exitCode).toBe(124);

    const close = ["--state=dropped", "--evidence=no", "--project=shop", "--escalations-dir", queue_dir];
    await box.run("decision-registry", ["close-decision", "--id", decision_id, ...close]);
    const refused = await box.run("decision-registry", ["park", id]);
    expect((await paste(refused.stderr.match(/decision-registry reopen.*/)[0])).exitCode).toBe(0);

    await box.run("escalation-queue", ["resolve", id, "--resolution=--force"]);
    expect((await paste(hint.match(/run `(.*)`/)[1])).json.resolution).toBe("--force");
    expect(existsSync(box.path("pwned"))).toBe(false);
  },
);

test("a name with a path in it writes nothing outside its store", async () => {
  const box = sandbox({ [`${QUEUE}/.keep`]: "" });
  const up = "../../../escaped";
  for (const command of [
    `escalation-queue ask why --task-id x/${up}`,
    `escalation-queue pin ${up} --declared-by me`,
    `decision-registry write-decision --id ${up} --project ${up} --text why --escalations-dir ${QUEUE}`,
    `lease-cli lease-claim --name ${up} --slug ${up} --pid 1`,
  ]) {
    await capped(box, command);
  }
  const written = readdirSync(box.root, { recursive: true }).filter((path) => path.includes("escaped"));
  expect(new Set(written.map((path) => path.replace(/[^/]+$/, "")))).toEqual(
    new Set(["fleet/decisions/", "fleet/leases/"]),
  );
});

needs("chromium", "in a browser", () => {
  test("the docket shows it as text", async () => {
    const browser = await launchChromium();
    onTestFinished(() => browser.close());
    const box = await prepared(HOSTILE);
    const { page, card, faults } = await openDocket(box, browser);
    await card("<img src=x onerror=alert(1)>").first().waitFor();
    expect(await page.locator("img, a[href='b']").count()).toBe(0);
    expect(await page.locator("body").textContent()).not.toMatch(CONTROL);
    expect(faults).toEqual([]);
  });
});
