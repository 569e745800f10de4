import { until } from "@watchbill/testkit";
import { ntfyStandIn } from "@watchbill/testkit/ntfy";
import { expect, test } from "vitest";
import { pushFor } from "../src/push.ts";
import { lastLine, project, record } from "./support.ts";

test("a fire is pushed in any language, with the token", async () => {
  const [box, ntfy] = [project(), await ntfyStandIn()];
  box.file("esc-7-1", { task_id: "задача", summary: "数据库", detail: "🔥".repeat(501) });
  const fired = await box.scan(["--ntfy-url", ntfy.url], { env: { NTFY_TOKEN: "tk_abc" } });
  expect(fired.stderr).not.toContain("NTFY");
  expect(ntfy.pushes).toMatchObject([
    {
      title: "[BLOCKING] Task задача: task_failure",
      message: `数据库\n\n${"🔥".repeat(500)}`,
      priority: "urgent",
      tags: ["rotating_light"],
      headers: { authorization: "Bearer tk_abc" },
    },
  ]);
});

test("information does not ring, and a detail that repeats the summary is left out", () => {
  expect(pushFor(record("esc-7-1", { severity: "info", summary: "Same", detail: "Same" }))).toMatchObject({
    message: "Same",
    priority: "default",
    tags: ["information_source"],
  });
});

test("a dropped push is reported without the topic, and it is still a fire", async () => {
  const [box, ntfy] = [project(), await ntfyStandIn(500)];
  box.file("esc-7-1");
  const fired = await box.scan(["--ntfy-url", ntfy.url]);
  expect(fired.json.id).toBe("esc-7-1");
  expect(fired.stderr).toMatch(/^ERROR: WATCHER_NTFY_OUTCOME: FAILED esc=esc-7-1 url=http\S+: .*HTTP 500$/m);
  expect(fired.stderr).not.toContain("secret-topic");
  expect(lastLine(fired)).toBe("WATCHER_REARM_OUTCOME: FIRED exit=0");
});

test("the record is printed before the push, and a silent server does not hold the exit", async () => {
  const [box, ntfy] = [project(), await ntfyStandIn("never")];
  box.file("esc-7-1");
  // Into a file, since output on a pipe could reach us after the push that followed it.
  const watcher = box.start("sh", ["-c", 'exec watcher-rearm --ntfy-url "$0" >printed', ntfy.url]);
  await until(() => ntfy.pushes.length);
  expect(box.readJson("printed").id).toBe("esc-7-1");
  expect(await watcher.finished).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining("no reply within 5 s"),
  });
});
