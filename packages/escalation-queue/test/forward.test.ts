import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { resolveEscalation } from "@watchbill/escalations/operations/resolve";
import { serveOnLoopback } from "@watchbill/testkit";
import { orchestrate, setOwner, startQueueServer } from "@watchbill/testkit/orchestrator";
import { expect, test } from "vitest";
import * as z from "zod/mini";
import { overStdio } from "./mcp-clients.ts";
import { context, project, record, ruling } from "./queue-fixture.ts";

const close = (id, ...rest) => ["resolve", id, "--resolution", "Go on", ...rest];
const listen = async (handler) => `${await serveOnLoopback(handler)}/mcp`;

/** Stands in for an orchestrator: it answers with `reply`, and writes nothing. */
async function orchestrator(description, reply) {
  const calls = [];
  const url = await listen(async (request, response) => {
    const server = new McpServer({ name: "orchestrator", version: "0" });
    server.registerTool("resolve_issue", { description, inputSchema: z.looseObject({}) }, (input) => {
      calls.push({ ...input, identity: request.headers["x-escalation-identity"] });
      return { content: [{ type: "text", text: JSON.stringify(reply(input)) }] };
    });
    const transport = new StreamableHTTPServerTransport();
    await server.connect(transport);
    await transport.handleRequest(request, response);
  });
  return { calls, url };
}

test("closes and parks on an owned queue go through the configured server", async () => {
  const { box, run } = await project(["esc-1-1", "esc-2-1", "esc-7-1"].map((id) => record(id)));
  await orchestrate(box);
  expect((await run(close("esc-1-1"))).json).toMatchObject({
    applied: true,
    status: "resolved",
    related_pending: [],
  });
  expect(await run(close("esc-1-1", "--action", "abandon"))).toMatchObject({
    exitCode: 1,
    json: { code: "already_closed" },
  });
  expect((await run(close("esc-2-1", "--action", "park"))).json).toMatchObject({ applied: true, level: 2 });
  const { call } = await overStdio(box, { identity: "worker", levels: "0" });
  expect(await call("resolve_issue", ruling({ ruled_by_human: false }))).toMatchObject({
    resolved_by: "worker",
  });
  expect(await call("resolve_issue", ruling({ escalation_id: "esc-2-1" }))).toMatchObject({
    code: "level_forbidden",
  });
});

test("while the server is down nothing is written, from any folder, except with --direct", async () => {
  const { box, queue, run, get, names } = await project([record("esc-7-1")]);
  setOwner(box, await listen((request) => request.socket.destroy()));
  const refused = await run(close("esc-7-1", "--queue-dir", queue.id), { cwd: box.home });
  expect(refused).toMatchObject({
    exitCode: 1,
    json: { code: "server_unreachable" },
    stderr: expect.stringContaining("--direct"),
  });
  const { call } = await overStdio(box);
  expect(await call("resolve_issue", ruling({ action: "park" }))).toMatchObject({
    code: "server_unreachable",
  });
  expect(names()).toEqual(["esc-7-1.json"]);
  expect(get("esc-7-1")).toMatchObject({ status: "pending", level: 0 });
  await run(close("esc-7-1", "--direct"));
  expect(get("esc-7-1").status).toBe("resolved");
});

test("a server for another queue with the same id closes nothing", async () => {
  const [ours, theirs] = [await project([record("esc-1-1")]), await project([record("esc-1-1")])];
  const url = await startQueueServer(theirs.box);
  expect(await ours.run(close("esc-1-1", "--server", url))).toMatchObject({
    exitCode: 1,
    json: { code: "wrong_server" },
  });
  expect([ours, theirs].map(({ get }) => get("esc-1-1").status)).toEqual(["pending", "pending"]);
});

test("a server that is its own target refuses instead of looping", async () => {
  const { box, run, get } = await project([record("esc-1-1")]);
  setOwner(box, await startQueueServer(box));
  expect((await run(close("esc-1-1"))).json.code).toBe("forwarding_loop");
  expect(get("esc-1-1").status).toBe("pending");
});

test("a server with no identity block is sent nothing", async () => {
  const { queue } = await project([record("esc-7-1")]);
  const { url, calls } = await orchestrator("Resolves.", () => ({}));
  await expect(resolveEscalation(context, queue, ruling(), { server: url })).rejects.toMatchObject({
    code: "wrong_server",
  });
  expect(calls).toEqual([]);
});

test("an orchestrator's server gets only what was given, and its silence on `applied` is filled in", async () => {
  const pinned = record("esc-3-1", { pin_declared_by: ["x"] });
  const { queue, get } = await project([
    record("esc-7-1"),
    record("esc-2-1", { members: ["esc-3-1"] }),
    pinned,
  ]);
  const block = `Resolves.\n\nTHIS ENDPOINT SERVES: ${queue.id} (kind=project, project=shop).\nOnly this.`;
  const closed = record("esc-7-1", {
    status: "dismissed",
    resolution: "Go on",
    resolution_action: "close_only",
  });
  const { url, calls } = await orchestrator(block, ({ resolution }) =>
    resolution === "Refuse" ? { error: "No", code: "level_forbidden" } : closed,
  );
  const send = (fields) =>
    resolveEscalation(context, queue, ruling({ action: null, ...fields }), { server: url, identity: "me" });
  expect((await send()).applied).toBe(true);
  expect(calls).toEqual([ruling({ action: "close_only", resolved_by: "me", identity: "me" })]);
  expect((await send({ resolution: "Too late" })).applied).toBe(false);
  await expect(send({ resolution: "Refuse" })).rejects.toMatchObject({ code: "level_forbidden" });
  await expect(send({ escalation_id: "esc-2-1" })).rejects.toMatchObject({ code: "declared_pin_refused" });
  expect(calls).toHaveLength(3);
  expect(get("esc-7-1").status).toBe("pending");
});

test("a level-2 close needs a class, and a person's ruling is stored on the whole cluster", async () => {
  const { box, run, get } = await project([
    record("esc-7-1"),
    record("esc-7-2", { level: 2, members: ["esc-7-1"] }),
  ]);
  await orchestrate(box);
  expect(await run(close("esc-7-2"))).toMatchObject({
    json: { code: "resolution_class_required" },
    stderr: expect.stringContaining("--resolution-class"),
  });
  await run(close("esc-7-2", "--resolution-class", "actionable", "--ruled-by-human"));
  for (const id of ["esc-7-1", "esc-7-2"]) {
    expect(get(id)).toMatchObject({
      status: "resolved",
      resolution_class: "actionable",
      ruled_by_human: true,
    });
  }
});

test("an earlier orchestrator is sent only the arguments that it lists", async () => {
  const { box, run, get } = await project([record("esc-7-1", { level: 2 })]);
  await orchestrate(box, ["ruled_by_human", "recut"]);
  expect((await run(close("esc-7-1", "--action", "restart", "--recut"))).json.code).toBe("server_too_old");
  expect((await run(close("esc-7-1", "--ruled-by-human"))).json.applied).toBe(true);
  expect(get("esc-7-1")).not.toHaveProperty("ruled_by_human");
});
