import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { needs, REPOSITORY, until } from "@watchbill/testkit";
import { ntfyStandIn } from "@watchbill/testkit/ntfy";
import { expect, test } from "vitest";
import { offerPhone } from "../src/offer.ts";
import { mcpClient, project } from "./support.ts";

const FILING = ["--task-id", "7", "--agent-role", "dev", "--category", "design_concern"];

async function pushing(reply) {
  const ntfy = await ntfyStandIn(reply);
  const sent = () =>
    ntfy.pushes.flatMap(({ path, message }) => (path.endsWith("/clear") ? [] : message.split("\n")[0]));
  return { ...project({ ntfy_url: ntfy.url }), ntfy, sent };
}

test("every binary that can change a question pushes after its writes", () => {
  const read = (...path) => readFileSync(join(REPOSITORY, "packages", ...path), "utf8");
  const forgetful = readdirSync(join(REPOSITORY, "packages")).filter((name) => {
    if (name === "node_modules") return false;
    const { bin, ...manifest } = JSON.parse(read(name, "package.json"));
    const canChange = /"@watchbill\/(escalations|escalation-queue|questions)":/.test(
      JSON.stringify(manifest),
    );
    return bin && canChange && !read(name, "src/bin.ts").includes("pushAfterWrites()");
  });
  expect(forgetful).toEqual([]);
});

test("whatever waits for a person is pushed once, whichever verbs it passes through", async () => {
  const { box, queue, ntfy, sent } = await pushing();
  const { id } = (await queue("file", ...FILING, "--summary", "Filed")).json;
  await queue(
    "submit",
    "--task",
    "8",
    "--category",
    "infra_issue",
    "--severity",
    "critical",
    "--summary",
    "Submitted",
  );
  await box.run("decision-registry", ["park", id]);
  expect((await box.run("watcher-rearm", ["--timeout", "0", "--ntfy-url", ntfy.url])).exitCode).toBe(0);
  await box.run("queue-audit", ["forgotten", "--older-than", "0s", "--repeat-after", "1h"]);
  const cluster = ["--member-ids", id, "--root-cause", "one cause", "--evidence", "e", "--options", "Fix"];
  await queue("promote", ...FILING, ...cluster, "--summary", "Promoted");
  const decision = ["--id", "d", "--project", "shop", "--escalations-dir", ".", "--text", "Decided"];
  for (let call = 0; call < 2; call++) await box.run("decision-registry", ["write-decision", ...decision]);
  expect(sent()).toEqual(["Filed", "Submitted", "Promoted", "Decided"]);
  expect(ntfy.pushes.filter(({ path }) => path.endsWith("/clear"))).toHaveLength(1);
});

test("what an orchestrator's lower tiers take is pushed only once it is parked", async () => {
  const { box, queue, sent } = await pushing();
  box.write({ "dark-factory-orchestrator.yaml": "escalation: {port: 1}\n", "data/escalations/.keep": "" });
  const { id } = (await queue("file", ...FILING, "--summary", "Stuck")).json;
  expect(sent()).toEqual([]);
  await box.run("decision-registry", ["park", id, "--text", "Give up?"]);
  expect(sent()).toEqual(["Give up?"]);
});

test("a refused push is tried again while the agent waits", async () => {
  const { ntfy, startAsking } = await pushing(429);
  await startAsking("Drop it?").printed(/HTTP 429/);
  const refused = ntfy.pushes.length;
  ntfy.reply = 200;
  expect((await until(() => ntfy.pushes[refused])).message).toContain("Drop it?");
});

test("notify_command gets each question once on stdin, and none of it reaches the shell", async () => {
  const { box, ask } = project({
    notify_command: 'cat >>"$HOME/heard"; echo "$# arguments" >>"$HOME/heard"',
  });
  const question = "$(touch hit) '; touch hit; '?";
  await ask(question, "--recommend", "B");
  await ask(question, "--recommend", "B");
  const [heard, ...rest] = box.read(box.home, "heard").trim().split("\n");
  expect(JSON.parse(heard)).toMatchObject({
    question,
    project: "shop",
    recommend: "B",
    options: { length: 2 },
  });
  expect(rest).toEqual(["0 arguments"]);
  expect(readdirSync(box.project)).not.toContain("hit");
});

needs(["jq", "curl"], "the guide's commands", () => {
  const guide = readFileSync(join(REPOSITORY, "docs/guides/phone.md"), "utf8");
  const [desktop, slack] = [...guide.matchAll(/```json\n(.*?)```/gs)].map(([, json]) => JSON.parse(json));

  test("show a desktop notification", async () => {
    const notifySend = 'show() { printf "%s\\n" "$@" >shown; }; ';
    const { box, ask } = project({
      notify_command: notifySend + desktop.notify_command.replace("notify-send", "show"),
    });
    await ask("Drop <b>it</b>?");
    expect(box.read("shown")).toContain("shop: question esc-ask-1\nDrop &lt;b&gt;it&lt;/b&gt;?");
  });

  test("post to a webhook", async () => {
    const [{ box, ask }, webhook] = [project(slack), await ntfyStandIn()];
    box.env.SLACK_WEBHOOK_URL = webhook.url;
    await ask('Drop "it"?');
    expect(JSON.parse(webhook.pushes[0].message).blocks[0].text.text).toContain('Drop "it"?');
  });
});

test("set-up turns replies on only when a person says so", async () => {
  const ntfy = await ntfyStandIn();
  const saying = (yes) => ({ confirm: async () => yes, prompt: async () => new URL(ntfy.url).origin });
  for (const dialogue of [undefined, saying(false)])
    expect(`${await offerPhone(dialogue)}`).toContain("notify");
  expect(ntfy.pushes).toEqual([]);
  const shown = (await offerPhone(saying(true))).join("\n");
  const saved = JSON.parse(readFileSync(join(process.env.CLAUDE_FLEET_ROOT, "watchbill.json"), "utf8"));
  expect(saved).toEqual({ ntfy_url: expect.stringMatching(/\/watchbill-\w{32}$/), ntfy_replies: true });
  expect(shown).toMatch(/[█▀▄]/);
  expect(shown).toContain(saved.ntfy_url);
});

test("the MCP tools push too, and the server need not exit first", async () => {
  const { box, sent } = await pushing();
  const client = await mcpClient(box);
  const blocker = { task_id: "7", agent_role: "dev", category: "design_concern", summary: "Blocked" };
  await client.callTool({ name: "escalate_blocker", arguments: blocker });
  await client.callTool({ name: "ask_human", arguments: { question: "Asked" } });
  await until(() => sent().length > 1);
  expect(sent()).toEqual(["Blocked", "Asked"]);
});
