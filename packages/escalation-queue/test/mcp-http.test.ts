import { request } from "node:http";
import { startQueueServer } from "@watchbill/testkit/orchestrator";
import { expect, test } from "vitest";
import { rejectionOf } from "../src/mcp/http-guard.ts";
import { connectTo } from "./mcp-clients.ts";
import { project, record, ruling } from "./queue-fixture.ts";

const PING = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" });

function statusOf(url, headers = {}, body = PING) {
  const usual = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  return new Promise((resolve, reject) => {
    request(url, { method: "POST", agent: false, headers: { ...usual, ...headers } }, (response) =>
      resolve(response.resume().statusCode),
    )
      .on("error", reject)
      .end(body);
  });
}

test("the server is on loopback, and turns away what a browser or a runaway client would send", async () => {
  const { box, run } = await project([record("esc-7-1")]);
  const url = await startQueueServer(box);
  const { origin, port } = new URL(url);
  expect(origin).toBe(`http://127.0.0.1:${port}`);
  expect(await statusOf(url, { host: "example.com" })).toBe(403);
  expect(await statusOf(url, { host: "127.0.0.1.example.com" })).toBe(403);
  expect(await statusOf(url, { origin: "https://example.com" })).toBe(403);
  expect(await statusOf(url, { origin: "null" })).toBe(403);
  expect(await statusOf(url, { "content-length": 9 * 2 ** 20 })).toBe(413);
  expect(await statusOf(url, {}, "{")).toBe(400);
  expect(await statusOf(`${origin}/other`)).toBe(404);
  expect(await statusOf(url, { origin })).toBe(200);
  expect(await statusOf(url, { host: `localhost:${port}` })).toBe(200);

  const { call } = await connectTo(url, { "X-Escalation-Levels": "" });
  expect(await call("resolve_issue", ruling())).toMatchObject({ code: "bad_capability_header" });
  expect((await call("ask_human", { question: "From where?" })).error).toContain("worktree");
  const look = (escalation_id) => call("wait_for_answer", { escalation_id, timeout_seconds: 0 });
  expect(await look("esc-7-1")).toMatchObject({ timed_out: true });
  expect((await look((await run(["ask", "Whose?"])).json.id)).error).toContain("worktree");
  expect(await run(["mcp", "--http", port])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("--http 0"),
  });
});

test("a token is required once it is given", async () => {
  const { box, run } = await project([record("esc-7-1")]);
  box.write({ token: "\ufeffs3cret\r\n" });
  const url = await startQueueServer(box, ["--token-file", "token"]);
  expect(await statusOf(url)).toBe(401);
  expect(await statusOf(url, { authorization: "Bearer other" })).toBe(401);
  expect(await statusOf(url, { authorization: "bearer s3cret" })).toBe(200);
  expect(await statusOf(url, { authorization: "Bearer s3cret", host: "example.com" })).toBe(403);
  const { call } = await connectTo(url, { authorization: "Bearer s3cret" });
  const close = ["resolve", "esc-7-1", "--resolution", "x", "--server", url];
  expect((await run(close)).json).toMatchObject({
    code: "server_unreachable",
    error: expect.stringContaining("token"),
  });
  expect((await call("get_escalation", { escalation_id: "esc-7-1" })).status).toBe("pending");
  expect((await run([...close, "--server-token-file", "token"])).json.applied).toBe(true);
});

test("off loopback the token stands in for the Host check, but not for the Origin check", () => {
  const status = (headers) =>
    rejectionOf({ host: "queue.example:8100", ...headers }, { loopback: false, bearer: "Bearer s3cret" })
      ?.status;
  expect(status({})).toBe(401);
  expect(status({ authorization: "Bearer s3cret" })).toBeUndefined();
  expect(status({ authorization: "Bearer s3cret", origin: "https://example.com" })).toBe(403);
});

test.each([
  [["--http", "0", "--host", "0.0.0.0"], "--token-file"],
  [["--http", "0", "--token-file", "data/escalations/empty"], "must hold one token"],
  [["--http", "0", "--levels", "0"], "X-Escalation-Levels"],
  [["--levels", "one"], "--levels"],
])("mcp %j does not start", async (args, reason) => {
  const { run } = await project([], { empty: "\n" });
  expect(await run(["mcp", ...args])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(reason) });
});
