import { expect, test } from "vitest";
import { change, decision, FILED_AT, file } from "./samples.ts";

const holder = (session_slug) => ({ session_slug, pid: 0, start_ts: FILED_AT, record_slug: "" });
const COUNTS = { name: "counts", parse: (value) => value };

export function leaseContract(setUp) {
  test("one of several takers gets a lease, and each holder's token is higher than the last", async () => {
    const { leases } = (await setUp()).storage;
    const race = async (replacing) => {
      const takings = await Promise.all(
        ["a", "b", "c"].map((slug) => leases.take("w/1", holder(slug), replacing)),
      );
      const tokens = takings.flatMap(({ token }) => token ?? []);
      expect(tokens).toEqual([(await leases.read("w/1")).token]);
      return leases.read("w/1");
    };
    const first = await race();
    const second = await race(first);
    expect([await leases.touch(first), await leases.remove(first)]).toEqual([false, false]);
    expect((await leases.list()).records).toMatchObject([{ name: "w-1", token: second.token }]);
    expect([await leases.remove(second), await leases.read("w/1")]).toEqual([true, undefined]);
    const third = await race();
    expect(first.token < second.token && second.token < third.token).toBe(true);
  });

  test("a lease that was renewed after it was read is neither replaced nor removed", async () => {
    const { leases } = (await setUp()).storage;
    await leases.take("w", holder("a"));
    const seen = await leases.read("w");
    while ((await leases.read("w")).heartbeat === seen.heartbeat) expect(await leases.touch(seen)).toBe(true);
    expect([(await leases.take("w", holder("b"), seen)).token, await leases.remove(seen)]).toEqual([
      undefined,
      false,
    ]);
  });

  test("every kind of fenced write is refused once the lease has passed on", async () => {
    const { box, storage } = await setUp();
    const { token } = await storage.leases.take("w", holder("old"));
    const fenced = storage.fenced({ lease: "w", token });
    const queue = await fenced.queues.locate({ projectRoot: box.project });
    const id = await file(queue);
    await storage.leases.take("w", holder("new"), await storage.leases.read("w"));

    const { ledgers, preparations } = fenced;
    const writes = [
      () => file(queue),
      async () => change((await fenced.queues.list()).records[0], [id], { triage_note: "late" }),
      () => queue.text("l2-handover.md").update(() => "late"),
      () => fenced.decisions.write(["d"], (writer) => writer.save(new Map([["d", decision("d")]]))),
      () => ledgers.write(ledgers.locate(), (save) => save({})),
      () => preparations.update(preparations.locate(box.project), () => []),
      () => fenced.table(COUNTS).put("n", 1),
      () => fenced.textAt(box.path("note")).update(() => "late"),
    ];
    for (const write of writes) await expect(write()).rejects.toMatchObject({ code: "lease_lost" });
    expect((await queue.pending()).records).toMatchObject([{ id, triage_note: "" }]);
  });
}
