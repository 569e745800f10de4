import { amendEscalation, declarePin, stampTriage } from "@watchbill/escalations/operations/annotate";
import { clip } from "@watchbill/escalations/rules/clip";
import fc from "fast-check";
import { expect, test } from "vitest";
import { context, flags, project, record } from "./queue-fixture.ts";

test("a stamp keeps what it leaves out, and is no update", async () => {
  const { run } = await project([record("esc-7-1", { triaged_by: "first" })]);
  const { json } = await run(["stamp", "esc-7-1", "--triage-note", "Seen"]);
  expect(json).toMatchObject({
    triaged_by: "first",
    triage_note: "Seen",
    triaged_at: expect.any(String),
    updated_at: null,
  });
});

test("an appended note keeps the stored one, and is not repeated by a retry", async () => {
  const { queue, run } = await project([record("esc-7-1")]);
  const append = async (triage_note) =>
    (await stampTriage(context, queue, "esc-7-1", { triage_note, append: true })).triage_note;
  expect(await append("not seen")).toBe("not seen");
  const { json } = await run(["stamp", "esc-7-1", "--append", "--triage-note", "seen\n"]);
  expect(json.triage_note).toBe("not seen\nseen");
  for (const nothingNew of ["seen", " ", undefined]) expect(await append(nothingNew)).toBe("not seen\nseen");
});

test("stamps that build on the old note lose nothing, and may decline", async () => {
  const { queue, get, contents } = await project([record("esc-7-1")]);
  const append = (letter) =>
    stampTriage(context, queue, "esc-7-1", ({ triage_note }) => ({ triage_note: triage_note + letter }));
  await Promise.all([..."abcd"].map(append));
  expect([...get("esc-7-1").triage_note].sort().join("")).toBe("abcd");
  const before = contents();
  await stampTriage(context, queue, "esc-7-1", () => undefined);
  expect(contents()).toEqual(before);
});

test("a missing or closed record is refused, and gets no lock file", async () => {
  const { queue, names } = await project([record("esc-7-1", { status: "dismissed" })]);
  const calls = [
    (id) => stampTriage(context, queue, id, {}),
    (id) => declarePin(queue, id, ["x"]),
    (id) => amendEscalation(context, queue, id, { summary: "x" }),
  ];
  for (const call of calls) {
    await expect(call("esc-7-1")).rejects.toMatchObject({
      code: "not_pending",
      fields: { status: "dismissed" },
    });
    await expect(call("esc-9-9")).rejects.toMatchObject({ code: "not_found" });
  }
  expect(names()).toEqual(["esc-7-1.json"]);
});

test("a pin gains new declarers only", async () => {
  const { queue, run } = await project([record("esc-7-1")]);
  await run(["pin", "esc-7-1", ...flags({ declared_by: [" a ", "a", ""], reason: "Specimen" })]);
  const pin = { pin_declared_by: ["a", "b"], pin_declared_reason: "Specimen" };
  expect(await declarePin(queue, "esc-7-1", ["a", "b"], "")).toMatchObject({ ...pin, updated_at: null });
  await expect(declarePin(queue, "esc-7-1", ["b"], "New")).rejects.toMatchObject({
    code: "already_declared",
    fields: pin,
  });
  await expect(declarePin(queue, "esc-7-1", [" "])).rejects.toMatchObject({ code: "empty_declared_by" });
});

test("an amendment is clipped, and a repeat is not recorded", async () => {
  const { queue, run } = await project([record("esc-7-1")]);
  const amend = (fields) => amendEscalation(context, queue, "esc-7-1", fields);
  await expect(amend({ agent_role: "x" })).rejects.toMatchObject({ code: "empty_amendment" });
  expect(await amend({ summary: "Trouble in esc-7-1" })).toMatchObject({
    no_op_reason: "repeat_framing",
    updated_at: null,
  });
  const long = { detail: "😀".repeat(1203), root_cause: "pool", options: [..."123456", "seven"] };
  const { json } = await run(["amend", "esc-7-1", ...flags(long)]);
  expect(json).toMatchObject({ amendment_recorded: true, amendments_chars_elided: 8, detail: "" });
  expect(json.amendments).toEqual([
    {
      timestamp: json.updated_at,
      agent_role: "",
      root_cause: "pool",
      summary: "",
      detail: `${"😀".repeat(1200)}\n[... 3 char(s) elided at the 1200-char amendment field cap ...]`,
      options: [..."123456"],
    },
  ]);
  expect((await amend({ ...long, root_cause: " pool ", agent_role: "other" })).amendment_recorded).toBe(
    false,
  );
});

test("the newest 20 amendments stay, and three truncations in an hour raise one alarm", async () => {
  const amendments = Array.from({ length: 20 }, (_, n) => ({
    timestamp: "2020-01-01T00:00:00Z",
    summary: `${n}`,
  }));
  const { queue, get } = await project([record("esc-7-1", { amendments, amendments_truncated: 5 })]);
  const alarms = [];
  for (const summary of "abcd") {
    await amendEscalation(context, queue, "esc-7-1", { summary });
    alarms.push((await queue.pending()).records.length - 1);
  }
  expect(alarms).toEqual([0, 0, 1, 1]);
  expect(get("esc-l2-amendment-truncation-1")).toMatchObject({
    severity: "info",
    agent_role: "escalation-server",
    dedupe_count: 0,
  });
  expect(get("esc-7-1").amendments_truncated).toBe(9);
  expect(get("esc-7-1").amendments.slice(0, -4)).toEqual(amendments.slice(4));
});

test("clipping keeps whole code points and counts the rest", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), fc.nat(8), (text, cap) => {
      const clipped = clip(text, cap, "test");
      expect(clipped.text.startsWith([...text].slice(0, cap).join(""))).toBe(true);
      expect(clipped.elided).toBe([...text].slice(cap).length);
    }),
  );
});
