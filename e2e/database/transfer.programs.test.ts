import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { needsPostgres } from "@watchbill/testkit/test-postgres";
import { expect, test } from "vitest";
import { HTTPS, host, inFiles, inSession, QUEUE } from "./helpers.ts";

const ODD = String.raw`{"summary":"a\u0000b \ud83d\ude00 \ud800 NaN é",  "id": "esc-7-1", "task_id": "7", "agent_role": "coder",
  "severity": "blocking", "category": "question", "level": 2, "status": "pending", "timestamp": "2026-03-02T09:15:00+00:00",
  "unknown": {"z": NaN, "a": 18446744073709551615, "low": -Infinity}}`;
const OLD = {
  ...JSON.parse(ODD.replace(/"unknown".*/s, '"x": 1}')),
  id: "esc-7-2",
  status: "resolved",
  resolution: "Long ago",
  resolved_at: "2020-01-01T00:00:00+00:00",
};

const found = (folder, name) =>
  readdirSync(folder, { recursive: true })
    .filter((path) => path.endsWith(name))
    .map((path) => readFileSync(join(folder, path), "utf8"));

needsPostgres("import and export", (newDatabase) => {
  test("everything goes in once, works there, and comes out as files that open", async () => {
    const db = await newDatabase();
    const { box, run } = host(db.url("person"));
    const session = { env: { ...inFiles.env, ...inSession("s").env } };
    box.write(
      { "esc-7-1.json": ODD, "archive/2020-01-01/esc-7-2.json": OLD, "l2-handover.md": "Note\0" },
      "data/escalations",
    );
    await run("watchbill ask Push? --option Yes --option No", [], session);
    await run("escalation-queue prune --apply", [], inFiles);
    await run(
      "decision-registry write-decision --id d-1 --project shop --text Parked --escalation-id esc-7-1 --escalations-dir data/escalations",
      [],
      inFiles,
    );
    const { token } = (await run("lease-cli lease-claim --name w --slug me --json", [], inFiles)).json;
    const numbers = async (options) =>
      (await run("prepare-sitting brief --json", [], options)).json.live.map(
        ({ number, escalation_id, decision_id }) => [number, escalation_id, decision_id],
      );
    const before = await numbers(inFiles);
    expect(before).toHaveLength(2);

    expect(await run("watchbill db import")).toMatchObject({
      exitCode: 0,
      json: { copied: { records: 3, leases: 1 }, clashes: [] },
    });
    expect(await db.sql("select body from watchbill.records where id = 'esc-7-1'")).toBe(ODD);
    expect(await numbers()).toEqual(before);
    expect((await run("escalation-queue show esc-7-1")).json.summary).toBe("a\0b 😀 \ud800 NaN é");
    await run("escalation-queue resolve esc-ask-1 --resolution Yes");
    expect((await run("watchbill ask Next?")).json.id).toBe("esc-ask-2");
    expect((await run("watchbill db import")).json).toMatchObject({
      copied: { records: 0, documents: 0, leases: 0 },
      clashes: [],
    });
    expect(box.read("data/escalations/esc-7-1.json")).toBe(ODD);

    expect((await run("watchbill db export", [box.project])).exitCode).toBe(2);
    const out = join(box.root, "out");
    expect((await run("watchbill db export", [out])).json).toMatchObject({ records: 4, leases: 1 });
    expect([found(out, "esc-7-1.json"), found(out, "l2-handover.md")]).toEqual([[ODD], ["Note\0"]]);
    await run("rm -r data");
    const exported = { env: { ...session.env, CLAUDE_FLEET_ROOT: out } };
    expect(await numbers(exported)).toEqual(
      expect.arrayContaining(before.filter(([, id]) => id === "esc-7-1")),
    );
    expect((await run("watchbill wait esc-ask-1", [], exported)).json.resolution).toBe("Yes");
    expect((await run("watchbill history Long ago --json", [], exported)).json).toHaveLength(1);
    expect(JSON.parse(found(out, "w.lease")[0]).token).toBe(token);

    await run("escalation-queue resolve esc-7-1 --resolution Done");
    expect(await db.sql("select body from watchbill.records where id = 'esc-7-1'")).toMatch(
      /"z": NaN,\s+"a": 18446744073709551615,\s+"low": -Infinity/,
    );
  });

  test("an answer that the watcher has taken is still its to carry out, after moving in and out", async () => {
    const db = await newDatabase();
    const [first, second] = [host(db.url("person")), host(db.url("person"))];
    const ended = first.box.start("true");
    await ended.finished;
    const asker = { ...inFiles.env, CLAUDE_CODE_SESSION_ID: "asker", CLAUDE_PID: `${ended.pid}` };
    await first.run("watchbill ask Drop?", [], { env: asker });
    await first.run("escalation-queue resolve esc-ask-1 --resolution Yes", [], inFiles);
    const offered = async ({ run }, env) => {
      const watcher = { env: { ...env, ...inSession("watcher").env } };
      await run("watch-shift start", [], watcher);
      const { items } = (await run("watch-shift next --timeout 0", [], watcher)).json;
      await run("watch-shift stop --reason moving", [], watcher);
      return items.map(({ kind, id }) => [kind, id]);
    };
    const answer = [["answer", "esc-ask-1"]];
    expect(await offered(first, inFiles.env)).toEqual(answer);
    await first.run("watchbill db import");
    expect(await offered(first, {})).toEqual(answer);

    const out = join(second.box.root, "out");
    await second.run("watchbill db export", [out]);
    expect(await offered(second, { ...inFiles.env, CLAUDE_FLEET_ROOT: out })).toEqual(answer);
  });

  test("two watched clones on one host go in as one project", async () => {
    const db = await newDatabase();
    const { box, run } = host(db.url("person"));
    await run("git init --quiet ../copy");
    box.git(["remote", "add", "origin", HTTPS], "../copy");
    for (const cwd of [".", "../copy"]) await run("watch-shift start --slug me", [], { ...inFiles, cwd });
    expect((await run("watchbill db import")).exitCode).toBe(0);
    expect(await db.sql("select count(*) from watchbill.documents where kind = 'table:watch-shifts'")).toBe(
      "1",
    );
  });

  test("an id that another host has used is reported, and nothing of it is merged", async () => {
    const db = await newDatabase();
    const [first, second] = [host(db.url("person")), host(db.url("person"))];
    await first.run("watchbill ask First?");
    await second.run("watchbill ask Second?", [], inFiles);
    await second.run("escalation-queue resolve esc-ask-1 --resolution Yes", [], inFiles);
    await second.run("watchbill ask Third?", [], inFiles);
    expect(await second.run("watchbill db import")).toMatchObject({
      exitCode: 1,
      json: { copied: { records: 1 }, clashes: [{ id: "esc-ask-1" }] },
    });
    expect((await first.run("escalation-queue list")).json.map(({ summary }) => summary)).toEqual([
      "First?",
      "Third?",
    ]);
    expect(await db.sql(`select count(*) from watchbill.answers where queue = '${QUEUE}'`)).toBe("0");
  });

  test("a clash that is unfinished is named in each brief, until it has been dealt with", async () => {
    const db = await newDatabase();
    const [first, second] = [host(db.url("person")), host(db.url("person"))];
    await first.run("watchbill ask First?");
    await second.run("watchbill ask Second?", [], inFiles);
    const shortfalls = async () => {
      await second.run("watchbill db import");
      return (await second.run("watchbill --json")).json.shortfalls;
    };
    const named = [{ reason: expect.stringContaining("esc-ask-1 clashed") }];
    expect(await shortfalls()).toMatchObject(named);
    await second.run("escalation-queue resolve esc-ask-1 --resolution Yes", [], inFiles);
    expect(await shortfalls()).toMatchObject(named);
    await second.run("watchbill wait esc-ask-1", [], inFiles);
    expect(await shortfalls()).toEqual([]);
  });

  test("a number that was read before an import never answers another host's question", async () => {
    const db = await newDatabase();
    const [first, second] = [host(db.url("person")), host(db.url("person"))];
    for (const [{ run }, ask] of [
      [first, "Drop? --task-id 1"],
      [second, "Update? --task-id 2"],
    ]) {
      await run(`watchbill ask ${ask} --option Yes`, [], inFiles);
      await run("watchbill", [], inFiles);
      await run("watchbill db import");
    }
    expect(await second.run("watchbill answer 1=A")).toMatchObject({
      exitCode: 3,
      json: { code: "two_meanings" },
    });
    await first.run("watchbill");
    expect((await first.run("watchbill answer 1=A")).json.results).toMatchObject([
      { status: "applied", question: "Drop?" },
    ]);
  });

  test("a question in files is never hidden, before an import or after it", async () => {
    const db = await newDatabase();
    const { run } = host(db.url("person"));
    await run("watchbill ask Before?", [], inFiles);
    expect((await run("watchbill ask After?")).json.id).toBe("esc-ask-2");
    expect((await run("prepare-sitting brief --json")).json.live).toHaveLength(2);
    await run("watchbill db import");
    await run("watchbill ask Stray? --task-id 9", [], inFiles);
    expect((await run("prepare-sitting brief")).stdout).toContain("has changed since it was imported");
  });
});
