import { expect, test } from "vitest";
import { mayInclude } from "../src/index.ts";
import { answer, ask, CLOSE, CLOSED_AT, COLLECTED, change, file, idsOf } from "./samples.ts";

export function queueContract(setUp) {
  test("a queue is listed only once something is filed, and is found again by its id", async () => {
    const { box, storage, queue } = await setUp();
    expect([await queue.exists(), await queue.get("esc-7-1")]).toEqual([false, undefined]);
    expect(await queue.pending()).toEqual({ records: [], unreadable: [] });
    expect((await storage.queues.list()).records).toEqual([]);
    await file(queue);
    expect(idsOf((await storage.queues.list()).records)).toEqual([queue.id]);
    expect(idsOf((await storage.queues.search({ projectRoots: [box.project] })).records)).toEqual([queue.id]);
    const again = await storage.queues.at(storage.queues.normalId(queue.id));
    expect([again.kind, again.project, (await again.get("esc-7-1")).id]).toEqual([
      "project",
      "shop",
      "esc-7-1",
    ]);
  });

  test("projects of one name, and a project's prompts, share nothing", async () => {
    const { box, storage, queue } = await setUp();
    const namesake = await storage.queues.locate({ projectRoot: box.repository({}, "../other/shop") });
    const prompts = await storage.queues.prompts(box.project);
    for (const one of [queue, namesake, prompts]) expect(await file(one)).toBe("esc-7-1");
    expect((await storage.queues.list()).records.map(({ kind }) => kind).sort()).toEqual([
      "project",
      "project",
      "prompts",
    ]);
    expect(await storage.queues.others(queue)).toEqual([]);
    await expect(storage.queues.locate({ queueDir: prompts.id })).rejects.toMatchObject({ code: "usage" });
  });

  test("racing filers get distinct ids, and a task may be named like a branch", async () => {
    const { queue } = await setUp();
    const ids = await Promise.all([1, 2, 3, 4].map(() => file(queue)));
    expect(ids.sort()).toEqual(["esc-7-1", "esc-7-2", "esc-7-3", "esc-7-4"]);
    expect((await queue.get(await file(queue, { task_id: "feature/login" }))).task_id).toBe("feature/login");
  });

  test("text and unknown fields come back as stored, after a change too", async () => {
    const { queue } = await setUp();
    const fields = { summary: "a\0b \ud800 '\"\\ 🙂\r\n", x_later: { nested: [1, null] } };
    const id = await file(queue, fields);
    const before = await queue.versions();
    await change(queue, [id], { triage_note: "seen" });
    expect(await queue.get(id)).toMatchObject({ ...fields, triage_note: "seen" });
    expect((await queue.versions([id, "esc-0-0"])).size).toBe(1);
    expect((await queue.versions()).get(id)).not.toBe(before.get(id));
  });

  test("closed records leave the open ones, and are still found by every other reading", async () => {
    const { queue } = await setUp();
    const [one, two] = [await file(queue), await file(queue)];
    const cluster = await file(queue, { members: [one] });
    await change(queue, [one, cluster], CLOSE);
    expect(idsOf((await queue.pending()).records)).toEqual([two]);
    expect(idsOf((await queue.headlines()).records)).toEqual([two]);
    expect(idsOf((await queue.all(({ members }) => members.length === 0)).records).sort()).toEqual([
      one,
      two,
    ]);
    expect(Object.fromEntries((await queue.statuses([one, two, "esc-0-0"])).records)).toEqual({
      [one]: "resolved",
      [two]: "pending",
    });
    const many = await queue.getMany([one, "../x"]);
    expect([[...many.records.keys()], [...many.unreadable.keys()]]).toEqual([[one], ["../x"]]);
    expect(idsOf(await queue.clusters(Date.parse(CLOSED_AT)))).toEqual([cluster]);
  });

  test("a record's lock lets one change through at a time", async () => {
    const { queue } = await setUp();
    const id = await file(queue);
    const count = () =>
      queue.write({ records: [id] }, async (writer) => {
        const { dedupe_count } = (await writer.load([id])).get(id);
        await writer.update(new Map([[id, { dedupe_count: dedupe_count + 1 }]]));
      });
    await Promise.all([count(), count(), count()]);
    expect((await queue.get(id)).dedupe_count).toBe(3);
  });

  test("a collected ask leaves the open ones, and is found by its fingerprint only if it has a key", async () => {
    const { storage, queue } = await setUp();
    const plain = await file(queue, {}, ask());
    const keyed = await file(queue, {}, ask({ keyed: true, fingerprint: "k1" }));
    const [open] = await storage.queues.readOpen([queue]);
    expect([idsOf(open.records), [...open.asks.keys()]]).toEqual([
      [plain, keyed],
      [plain, keyed],
    ]);
    expect(idsOf(await queue.findAsks(["f1"]))).toEqual([plain]);

    const collected = (await queue.openAsks()).map((one) => ({ ...one, collected: COLLECTED }));
    await queue.write({ records: [plain, keyed] }, (writer) => writer.saveAsks(collected));
    expect(await queue.openAsks()).toEqual([]);
    expect(idsOf(await queue.findAsks(["f1", "k1"]))).toEqual([keyed]);
    expect([...(await queue.getAsks([plain, keyed, "esc-0-0"])).values()]).toEqual(collected);

    await queue.write({ asks: true }, (writer) => writer.removeAsks([keyed]));
    expect(await queue.findAsks(["k1"])).toEqual([]);
  });

  test("pruning keeps what is needed, and the history and answers of what it removes", async () => {
    const { queue } = await setUp();
    const [old, member, uncollected] = [await file(queue), await file(queue), await file(queue, {}, ask())];
    await file(queue, { members: [member] });
    await queue.write({ records: [old] }, (writer) => writer.saveAnswers(new Map([[old, answer()]])));
    await change(queue, [old, member, uncollected], CLOSE);
    const cutoff = Date.parse("2026-04-01");
    expect(await queue.prune(cutoff, false)).toMatchObject({ deleted: [old], kept: [member, uncollected] });
    expect(await queue.get(old)).toBeDefined();

    await queue.prune(cutoff, true);
    expect(await queue.get(old)).toBeUndefined();
    const past = (await queue.closedSince(0)).records;
    expect(past.map(({ record }) => record.id).sort()).toEqual([old, member, uncollected]);
    expect(past.find(({ record }) => record.id === old)).toMatchObject({ record: CLOSE, answer: answer() });
    expect((await queue.closedSince(Date.parse(CLOSED_AT) + 1)).records).toEqual([]);
    expect((await queue.getAnswers([old, member])).size).toBe(1);
    expect(await file(queue)).toBe("esc-7-5");
  });

  test("a pruned prompt keeps its headline, and not the answer that holds its command", async () => {
    const { storage, queue: own } = await setUp();
    const queue = await storage.queues.prompts(own.projectRoot);
    const id = await file(queue);
    await queue.write({ records: [id] }, (writer) => writer.saveAnswers(new Map([[id, answer()]])));
    await change(queue, [id], CLOSE);
    await queue.prune(Date.parse("2026-04-01"), true);
    expect((await queue.closedSince(0)).records).toMatchObject([{ record: CLOSE, answer: undefined }]);
  });

  test("a watch begins with everything, and then tells of a change to a record", async () => {
    const { storage, queue } = await setUp();
    const id = await file(queue);
    const seen = [];
    for await (const changes of storage.changes([queue.topic])) {
      if (seen.push(changes) === 1) await change(queue, [id], CLOSE);
      else if (mayInclude(changes, { ...queue.topic, key: id })) break;
    }
    expect(seen[0]).toBe("everything");
    let looks = 0;
    for await (const _ of storage.changes([queue.topic], { timeout: 0 })) looks++;
    expect(looks).toBe(1);
  });

  test("a watch on one record is told of each change to it, and of no other record", async () => {
    const { storage, queue } = await setUp();
    const [own, other] = [await file(queue), await file(queue)];
    const steps = [{ detail: "first" }, { detail: "second" }, CLOSE];
    const named = new Set();
    for await (const changes of storage.changes([{ ...queue.topic, key: own }])) {
      if (changes !== "everything") for (const { key } of changes) named.add(key);
      else if (steps.length < 3) continue;
      const step = steps.shift();
      if (step === undefined) break;
      if (step !== CLOSE) await change(queue, [other], step);
      await change(queue, [own], step);
    }
    expect([named.has(own), named.has(other)]).toEqual([true, false]);
  });
}
