import { fileEscalation } from "@watchbill/escalations/operations/file";
import { dedupeKey } from "@watchbill/escalations/rules/dedupe";
import { holdLock, needs } from "@watchbill/testkit";
import { TaskStore } from "@watchbill/testkit/tasks-db";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { context, filing, flags, project, QUEUE, record } from "./queue-fixture.ts";

test("file stores every flag, as ASCII JSON with no final newline", async () => {
  const { box, run } = await project();
  const { severity: _, ...required } = filing({ summary: "Café" });
  const extras = {
    detail: "-",
    level: 1,
    worktree: "/w",
    evidence: ["load is 9", '{"observation":"x","ref":"abc"}'],
  };
  const result = await run(["file", ...flags({ ...required, ...extras })], { input: "Long\nstory" });
  expect(result.json).toEqual({ id: "esc-7-1", status: "queued", level: 1 });
  expect(box.readJson(QUEUE, "esc-7-1.json")).toMatchObject({
    severity: "blocking",
    status: "pending",
    detail: "Long\nstory",
    worktree: "/w",
    evidence: [{ observation: "load is 9" }, { observation: "x", ref: "abc" }],
    superseded_by: null,
  });
  expect(box.read(QUEUE, "esc-7-1.json")).toMatch(/^\{\n {2}"id".*Caf\\u00e9.*\}$/s);
  expect(box.read(QUEUE, "esc-7.seq")).toBe("1");
});

test("24 concurrent filers get 24 ids", async () => {
  const { run, names } = await project();
  const file = () => run(["file", ...flags(filing())], { env: { WATCHBILL_LOCK_TIMEOUT: "110" } });
  const results = await Promise.all(Array.from({ length: 24 }, file));
  expect(new Set(results.map(({ json }) => json.id)).size).toBe(24);
  expect(names().filter((name) => name.endsWith(".json"))).toHaveLength(24);
});

needs("flock", "beside another program's lock", () => {
  test.each([
    ["esc-7.seq.json.lock", ["file", ...flags(filing())]],
    ["esc-7-1.json.lock", ["resolve", "esc-7-1", "--resolution", "Go"]],
  ])("a writer waits for %s", async (lock, args) => {
    const { box, run, contents } = await project([record("esc-7-1")]);
    const before = contents();
    const holder = await holdLock(box, box.path(QUEUE, lock));
    const patient = run(args);
    const impatient = await run(args, { env: { WATCHBILL_LOCK_TIMEOUT: "0.3" } });
    expect(impatient).toMatchObject({ exitCode: 1, json: { code: "lock_timeout" } });
    expect(contents()).toEqual(before);
    holder.process.stdin.end();
    expect((await patient).exitCode).toBe(0);
  });
});

test.each([
  ["missing", {}, "esc-7-6"],
  ["garbled", { "esc-7.seq": "x" }, "esc-7-6"],
  ["behind the root", { "esc-7.seq": "1" }, "esc-7-6"],
  ["behind the archive", { "esc-7.seq": "4\r\n" }, "esc-7-6"],
  ["ahead", { "esc-7.seq": "40" }, "esc-7-41"],
])("a counter that is %s reuses no id", async (_name, files, id) => {
  const archived = { "archive/2026-01-01/esc-7-5.json": record("esc-7-5") };
  const { queue } = await project([record("esc-7-2"), record("esc-7-1-99")], { ...archived, ...files });
  expect((await fileEscalation(context, queue, filing())).id).toBe(id);
});

test.each([
  { severity: "Blocking" },
  { category: "two words" },
  { level: 2 },
  { task_id: "../7" },
  { task_id: "" },
  { task_id: "7".repeat(199) },
  { note_to_file: true },
])("bad filing %# is refused and writes nothing", async (fields) => {
  const { queue, names } = await project();
  await expect(fileEscalation(context, queue, filing(fields))).rejects.toMatchObject({
    code: fields.note_to_file ? "note_to_file_requires_info" : "usage",
  });
  expect(names()).toEqual([]);
});

test("only a harness or orchestrator reaches level 2 by severity", async () => {
  const { queue, get, run } = await project();
  await fileEscalation(context, queue, filing({ severity: "urgent" }));
  await fileEscalation(context, queue, filing({ severity: "critical", agent_role: "harness-x" }));
  expect(get("esc-7-1")).toMatchObject({
    level: 0,
    severity: "blocking",
    summary: "Tests hang [downgraded:urgent]",
  });
  expect(get("esc-7-2")).toMatchObject({ level: 2, severity: "critical", summary: "Tests hang" });
  const submit = [
    "submit",
    ...flags({ task: "7", severity: "urgent", category: "infra_issue", summary: "Down" }),
  ];
  expect((await run(submit)).lines).toEqual(["esc-7-3"]);
  expect(get("esc-7-3")).toMatchObject({ level: 2, agent_role: "orchestrator-deterministic" });
  expect((await run([...submit, "--agent-role", "coder"])).exitCode).toBe(2);
});

test("a note is born in the archive", async () => {
  const { queue, has, names } = await project();
  const filed = await fileEscalation(context, queue, filing({ severity: "info", note_to_file: true }));
  expect(filed).toEqual({ id: "esc-7-1", status: "resolved", level: 0, resolution_class: "note-to-file" });
  expect(has("esc-7-1.json")).toBe(false);
  expect(names()).toContainEqual(expect.stringMatching(/^archive\/[\d-]+\/esc-7-1\.json$/));
});

test("a filing is resolved at once only if its task has surely ended", async () => {
  const { box, queue, get, run } = await project();
  new TaskStore(box.project, [
    { id: 7, status: "done" },
    { id: 8, status: "done" },
    { id: 8, status: "blocked", tag: "other" },
  ]);
  const { json } = await run(["file", ...flags(filing())]);
  expect(json).toMatchObject({ status: "resolved", resolved_by: "escalation-mcp-pre-submit-check" });
  expect(get(json.id).resolution_class).toBe("benign");
  for (const fields of [
    { task_id: "8" },
    { task_id: "9" },
    { terminal_state_is_the_bug: true },
    { category: "review_suggestions" },
  ]) {
    expect((await fileEscalation(context, queue, filing(fields))).status).toBe("queued");
  }
});

test("a broken task store loses no filing", async () => {
  const { box, run } = await project();
  box.write({ ".taskmaster/tasks/tasks.db": "" });
  expect(await run(["file", ...flags(filing())])).toMatchObject({
    json: { status: "queued" },
    stderr: expect.stringContaining("tasks.db"),
  });
});

describe("dedupe", () => {
  const outage = (fields) => filing({ category: "infra_issue", summary: "DB down", ...fields });
  const aged = (id, seconds, fields) =>
    record(id, {
      category: "infra_issue",
      summary: "DB down",
      timestamp: new Date(Date.now() - seconds * 1000),
      ...fields,
    });

  test("folds into the oldest recent match, whatever its task or downgrade suffix", async () => {
    const { queue, get, has } = await project([
      aged("esc-1-1", 10),
      aged("esc-2-1", 60, { severity: "info" }),
      aged("esc-3-1", 601),
    ]);
    const filed = await fileEscalation(
      context,
      queue,
      outage({ summary: "db, DOWN!", severity: "critical" }),
    );
    expect(filed).toEqual({
      id: "esc-2-1",
      status: "dedup_skipped",
      level: 0,
      parent_id: "esc-2-1",
      child_id: "esc-7-1",
    });
    expect(get("esc-2-1")).toMatchObject({
      dedupe_children: ["esc-7-1"],
      dedupe_count: 1,
      severity: "blocking",
      updated_at: expect.any(String),
    });
    expect(has("esc-7-1.json")).toBe(false);
    expect((await fileEscalation(context, queue, filing())).id).toBe("esc-7-2");
  });

  test.each([{ level: 1 }, { category: "task_failure" }, { summary: "DB-down" }, { summary: "?!" }])(
    "%j does not fold",
    async (fields) => {
      const { queue } = await project([aged("esc-1-1", 10), aged("esc-2-1", 10, { summary: "..." })]);
      expect((await fileEscalation(context, queue, outage(fields))).status).toBe("queued");
    },
  );

  test("a fingerprint matches at any age", async () => {
    const { queue } = await project([record("esc-1-1", { dedupe_fingerprint: "f" })]);
    expect((await fileEscalation(context, queue, filing({ dedupe_fingerprint: "f" }))).parent_id).toBe(
      "esc-1-1",
    );
  });

  test("simultaneous reports of one outage make one record", async () => {
    const { queue } = await project();
    const filed = await Promise.all(
      ["1", "2", "3", "4"].map((task_id) => fileEscalation(context, queue, outage({ task_id }))),
    );
    expect(new Set(filed.map(({ id }) => id)).size).toBe(1);
  });

  test("a key has at most three words, and is its own key", () => {
    fc.assert(
      fc.property(fc.string({ unit: "grapheme" }), (summary) => {
        const key = dedupeKey(summary);
        expect(key.split(" ").length).toBeLessThanOrEqual(3);
        expect(dedupeKey(`${key} [downgraded:urgent]`)).toBe(key);
      }),
    );
  });
});
