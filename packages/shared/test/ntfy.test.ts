import { until } from "@watchbill/testkit";
import { ntfyStandIn } from "@watchbill/testkit/ntfy";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { checkTopicUrl, clipToBytes, redactTopicUrl, sendPush } from "../src/ntfy.ts";

const push = { title: "Task 7", message: "Which one?", priority: "urgent", tags: ["question"] };

test.each(["Task 7", "Задача 7: 数据库 🔥", "=?UTF-8?B?Zm9yZ2Vk?="])(
  "%s arrives as written",
  async (text) => {
    const ntfy = await ntfyStandIn();
    await sendPush(ntfy.url, { ...push, title: text, message: text });
    expect(ntfy.pushes).toMatchObject([{ ...push, path: "/secret-topic", title: text, message: text }]);
    expect(ntfy.pushes[0].headers.authorization).toBeUndefined();
  },
);

test("the token comes from the environment", async () => {
  const ntfy = await ntfyStandIn();
  vi.stubEnv("NTFY_TOKEN", "tk_abc\n");
  await sendPush(ntfy.url, push);
  expect(ntfy.pushes[0].headers.authorization).toBe("Bearer tk_abc");
});

test("long text is cut to what the server takes, and a title is one line", async () => {
  const ntfy = await ntfyStandIn();
  await sendPush(ntfy.url, { ...push, title: `a\r\nb${"я".repeat(9000)}`, message: "🔥".repeat(9000) });
  expect(ntfy.pushes[0].title).toMatch(/^a bя{196}…$/);
  expect(ntfy.pushes[0].message).toBe(`${"🔥".repeat(1023)}…`);
});

test("clipping keeps whole characters within the limit", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), fc.integer({ min: 3, max: 30 }), (text, limit) => {
      const clipped = clipToBytes(text, limit);
      expect(Buffer.byteLength(clipped)).toBeLessThanOrEqual(limit);
      expect(clipped.isWellFormed()).toBe(true);
      expect(text.startsWith(clipped.replace(/…$/, ""))).toBe(true);
    }),
  );
});

test.each([301, 403, 500])("HTTP %i is a failure, tried once", async (status) => {
  const ntfy = await ntfyStandIn(status);
  await expect(sendPush(ntfy.url, push)).rejects.toMatchObject({
    code: "push_failed",
    message: `the server answered HTTP ${status}`,
  });
  expect(ntfy.pushes).toHaveLength(1);
});

test("a silent server is given up on, by time or by signal", async () => {
  const ntfy = await ntfyStandIn("never");
  const stop = new AbortController();
  const aborted = sendPush(ntfy.url, push, { timeout: 600_000, signal: stop.signal });
  await until(() => ntfy.pushes.length);
  stop.abort();
  await expect(aborted).rejects.toMatchObject({ code: "push_failed" });
  await expect(sendPush(ntfy.url, push, { timeout: 50 })).rejects.toThrow("no reply within 0.05 s");
});

test("only the server is ever shown", () => {
  expect(redactTopicUrl("https://me:pw@ntfy.example/topic?auth=x")).toBe("https://ntfy.example/***");
  expect(redactTopicUrl("my-topic")).toBe("***");
  for (const text of ["my-topic", "ftp://ntfy.example/my-topic", "https://ntfy.example/"]) {
    expect(() => checkTopicUrl("--url", text)).toThrow(/^--url is not an ntfy topic's address$/);
  }
  expect(checkTopicUrl("--url", " https://ntfy.example/topic/ ")).toBe("https://ntfy.example/topic");
});
