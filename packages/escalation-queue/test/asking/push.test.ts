import { statSync } from "node:fs";
import { join } from "node:path";
import { until } from "@watchbill/testkit";
import { ntfyStandIn } from "@watchbill/testkit/ntfy";
import { expect, test } from "vitest";
import { project, QUESTION } from "./support.ts";

async function pushingProject(reply) {
  const [box, ntfy] = [project(), await ntfyStandIn(reply)];
  box.write({ "watchbill.json": { ntfy_url: ntfy.url } }, box.fleet);
  return [box, ntfy];
}

test("notify tests and saves the address, privately, and --off removes it", async () => {
  const [box, ntfy] = [project(), await ntfyStandIn()];
  const saved = await box.queue(["notify", ntfy.url], { env: { NTFY_TOKEN: "tk_abc" } });
  expect(saved.json.tested).toBe(true);
  expect(saved.stdout + saved.stderr).not.toContain("secret-topic");
  expect(ntfy.pushes).toMatchObject([{ headers: { authorization: "Bearer tk_abc" } }]);
  expect(box.readJson(box.fleet, "watchbill.json")).toEqual({ ntfy_url: ntfy.url });
  expect(statSync(join(box.fleet, "watchbill.json")).mode & 0o077).toBe(0);
  await box.queue(["notify", "--off"]);
  expect((await box.ask()).stderr).toBe("");
  expect(ntfy.pushes).toHaveLength(1);
});

test("an address that fails its test does not replace the saved one", async () => {
  const [box, ntfy] = await pushingProject(403);
  const failed = await box.queue(["notify", `${ntfy.url}-typo`]);
  expect(failed).toMatchObject({ exitCode: 1, json: { code: "push_failed" } });
  expect(failed.stderr).toContain("NTFY_TOKEN");
  expect(box.readJson(box.fleet, "watchbill.json").ntfy_url).toBe(ntfy.url);
});

test("project, question and options go out once, however many calls ask", async () => {
  const [box, ntfy] = await pushingProject();
  const ask = () => box.ask(["--option", "Да", "--option", "Нет", "--detail", "private"]);
  await Promise.all([ask(), ask(), ask()]);
  await ask();
  expect(ntfy.pushes).toMatchObject([
    { title: "shop: question esc-ask-1", message: `${QUESTION}\n\n• Да\n• Нет`, priority: "high" },
  ]);
});

test("a failed push does not fail the ask, and a retry sends it", async () => {
  const [box, ntfy] = await pushingProject(500);
  const asked = await box.ask();
  expect(asked).toMatchObject({ exitCode: 0, stderr: expect.stringContaining("push failed") });
  expect(asked.stderr).not.toContain("secret-topic");
  ntfy.reply = 200;
  expect(await box.ask()).toMatchObject({ stderr: "", json: { joined: true } });
  expect(ntfy.pushes).toHaveLength(2);
});

test("broken settings do not fail the ask", async () => {
  const box = project();
  box.write({ "watchbill.json": "{" }, box.fleet);
  expect(await box.ask()).toMatchObject({ exitCode: 0, json: { status: "pending" } });
});

test("an answer arrives while the push still hangs", async () => {
  const [box, ntfy] = await pushingProject("never");
  const waiter = await box.startWaiting(["ask", QUESTION, "--wait"]);
  await until(() => ntfy.pushes.length);
  await box.answer(waiter.id, "Yes");
  expect(await waiter.finished).toMatchObject({ exitCode: 0, json: { resolution: "Yes" } });
});
