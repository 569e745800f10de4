import { once } from "node:events";
import { createServer } from "node:http";
import { until } from "@watchbill/testkit";
import { ntfyStandIn } from "@watchbill/testkit/ntfy";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { clipToBytes } from "../src/ntfy/message.ts";
import { sendPush } from "../src/ntfy/publish.ts";
import { checkTopicUrl, redactTopicUrl } from "../src/ntfy/topic.ts";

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

test.each(["HTTP_PROXY", "http_proxy"])("%s is used, except for the hosts in NO_PROXY", async (name) => {
  const [ntfy, proxy] = [await ntfyStandIn(), await ntfyStandIn()];
  vi.stubEnv(name, new URL(proxy.url).origin);
  await sendPush(ntfy.url, push);
  expect(proxy.pushes).toMatchObject([{ path: ntfy.url, message: push.message }]);
  vi.stubEnv(name.replace(/http/, "no").replace(/HTTP/, "NO"), "example.com, 127.0.0.1");
  await sendPush(ntfy.url, push);
  expect([proxy.pushes.length, ntfy.pushes.length]).toEqual([1, 1]);
});

test.each(["HTTPS_PROXY", "https_proxy"])("%s is asked for a tunnel, and may hang", async (name) => {
  const tunnels = [];
  const proxy = createServer().on("connect", (request, socket) => tunnels.push({ request, socket }));
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const address = `127.0.0.1:${proxy.address().port}`;
  vi.stubEnv(name, name === "HTTPS_PROXY" ? `http://${address}` : address);
  await expect(sendPush(`https://${address}/topic`, push, { timeout: 200 })).rejects.toThrow("no reply");
  const { request, socket } = await until(() => tunnels[0]);
  socket.destroy();
  proxy.close();
  expect(request.url).toBe(address);
});
