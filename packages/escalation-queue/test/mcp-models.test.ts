import { needs, until } from "@watchbill/testkit";
import { startQueueServer } from "@watchbill/testkit/orchestrator";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { normalizeArguments } from "../src/mcp/arguments.ts";
import { fitFields, pageOfField, pageOfRows } from "../src/mcp/result-limit.ts";
import { overHttp, overStdio } from "./mcp-clients.ts";
import { project, record } from "./queue-fixture.ts";

test("the first line of the instructions says when to ask, and asking is marked harmless", async () => {
  const { client } = await overStdio((await project()).box);
  expect(client.getInstructions().split("\n")[0]).toMatch(/^When .* ask_human .* wait_for_answer/);
  const hints = Object.fromEntries(
    (await client.listTools()).tools.map((tool) => [tool.name, tool.annotations]),
  );
  for (const name of ["ask_human", "wait_for_answer", "withdraw_question"]) {
    expect(hints[name]).toMatchObject({ destructiveHint: false, openWorldHint: false });
  }
  expect(hints.resolve_issue.destructiveHint).toBe(true);
});

test("arguments are taken where their meaning is plain, and otherwise the error says what to send", async () => {
  const { box, queue, get } = await project();
  const { call } = await overStdio(box);
  const options = JSON.stringify([{ label: "Drop", description: "For good" }, { label: "Keep" }, 3]);
  const given = {
    options,
    recommend: "Keep",
    multi: "True",
    task_id: 7,
    detail: "null",
    severity: "",
    key: null,
  };
  const { id, timed_out } = await call("ask_human", {
    question: "Which?",
    timeout_seconds: "0.05",
    ...given,
  });
  expect([id, timed_out]).toEqual(["esc-7-1", true]);
  expect(get(id)).toMatchObject({
    options: ["Drop: For good", "Keep", "3"],
    detail: "",
    severity: "blocking",
  });
  expect(await queue.openAsks()).toMatchObject([{ recommend: 1, multi: true, keyed: false }]);
  await expect(call("ask_human", { question: "Which?", options: "Yes, no" })).rejects.toThrow(
    "options?: [string, …]",
  );
  expect(await call("withdraw_question", { id })).toEqual({ id, status: "dismissed", withdrawn: true });
});

test("a recommendation may come in a list, or with its label and its text", async () => {
  const { box, queue } = await project();
  const { call } = await overStdio(box);
  for (const recommend of [["B"], "B: Keep"])
    await call("ask_human", { question: `${recommend}?`, options: ["Drop", "Keep"], recommend });
  expect(await queue.openAsks()).toMatchObject([{ recommend: 1 }, { recommend: 1 }]);
});

test("what is cut from a reply can be read by the name that it gives", async () => {
  const { call } = await overStdio((await project()).box);
  const { id } = await call("ask_human", { question: "Why?", options: ["Because"] });
  const note = "n".repeat(15_000);
  await call("resolve_issue", { id, resolution: `A: Because\n\nNote: ${note}${note}` });
  expect((await call("wait_for_answer", { id })).left_out).toContain("note (");
  expect((await call("get_escalation", { id, field: "note", offset: note.length })).text).toBe(note);
});

test("a value that is sent as JSON text means the same as the value", () => {
  const types = {
    list: { type: "array", items: { type: "string" } },
    count: { type: "number" },
    on: { type: "boolean" },
  };
  const values = fc.record({ list: fc.array(fc.string()), count: fc.integer(), on: fc.boolean() });
  fc.assert(
    fc.property(values, (sent) => {
      const asText = Object.fromEntries(
        Object.entries(sent).map(([name, value]) => [name, JSON.stringify(value)]),
      );
      for (const form of [sent, asText])
        expect(normalizeArguments(form, { properties: types })).toEqual(sent);
    }),
  );
});

test("whatever is cut from a result fits, and paging loses nothing", () => {
  const text = fc
    .tuple(fc.constantFrom("a", '"', "\u0001", "😀"), fc.nat(30_000))
    .map(([unit, count]) => unit.repeat(count));
  const row = fc.record({
    id: fc.constant("esc-1-1"),
    summary: text,
    detail: text,
    options: fc.array(text, { maxLength: 2 }),
  });
  const readAll = (page, parts = [], offset = 0) => {
    const result = page(offset);
    expect(JSON.stringify(Array.isArray(result) ? result : fitFields(result)).length).toBeLessThanOrEqual(
      20_000,
    );
    const all = parts.concat(result.text ?? result.result ?? result);
    return result.next_offset === undefined ? all : readAll(page, all, result.next_offset);
  };
  fc.assert(
    fc.property(fc.array(row, { minLength: 1, maxLength: 4 }), (rows) => {
      expect(readAll((offset) => pageOfRows(rows, offset))).toHaveLength(rows.length);
      expect(readAll((offset) => pageOfField(rows[0].detail, offset)).join("")).toBe(rows[0].detail);
    }),
    { numRuns: 15 },
  );
});

test("a long result says what was left out and how to get it", async () => {
  const records = Array.from({ length: 30 }, (_, task) =>
    record(`esc-${task}-1`, { detail: "x".repeat(task ? 10 : 30_000) }),
  );
  const { call } = await overStdio((await project(records)).box);
  const first = await call("get_pending_escalations");
  expect(first.left_out).toContain(`offset ${first.result.length}`);
  const escalation_id = "esc-0-1";
  expect((await call("get_escalation", { escalation_id })).left_out).toMatch(/detail .*get_escalation/);
  const rest = await call("get_escalation", { escalation_id, field: "detail", offset: 29_990 });
  expect(rest.text).toBe("x".repeat(10));
});

describe.each([
  ["stdio", overStdio],
  ["HTTP", overHttp],
])("over %s", (_name, open) => {
  test("a quick answer costs one call, and one that comes after the client gave up is still offered", async () => {
    const { box, queue, run } = await project();
    const { client, call } = await open(box);
    const question = { question: "Ship?", worktree: box.project, timeout_seconds: 600 };
    const quick = call("ask_human", question);
    await until(async () => await queue.get("esc-ask-1"));
    await run(["resolve", "esc-ask-1", "--resolution", "Yes"]);
    expect(await quick).toMatchObject({ resolution: "Yes", joined: false, timed_out: false });
    await until(async () => (await queue.openAsks()).length === 0);

    const giveUp = new AbortController();
    const slow = client.callTool({ name: "ask_human", arguments: question }, undefined, {
      signal: giveUp.signal,
    });
    await until(async () => await queue.get("esc-ask-2"));
    giveUp.abort();
    await expect(slow).rejects.toThrow();
    await until(async () => Date.parse((await queue.openAsks())[0].waiter.until) <= Date.now());
    await run(["resolve", "esc-ask-2", "--resolution", "No"]);
    expect((await run(["answers"])).json).toMatchObject([{ resolution: "No" }]);
  });
});

needs("setpriv", "another local user", () => {
  test.runIf(process.getuid() === 0)("is refused, while the printed URL works for its owner", async () => {
    const { box } = await project();
    const ping = `fetch(process.argv[1]).then(({ status }) => console.log(status))`;
    const url = await startQueueServer(box);
    const statusAs = async (user) =>
      (await box.run("setpriv", [`--reuid=${user}`, process.execPath, "-e", ping, url], { cwd: "/" })).lines;
    expect([await statusAs(0), await statusAs(65534)]).toEqual([["405"], ["403"]]);
  });
});
