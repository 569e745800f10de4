import { needs } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { desk, MAIN, NOW, RECON } from "./fixtures.ts";

test("of several people answering at once, through any ledger, exactly one is heard", async () => {
  const { box, cli, decision, file, present, record } = desk();
  file("esc-1-1");
  await present();
  await present({ ledger: box.path("other.json") });
  const ledgers = [[], [], ["--ledger", "other.json"], ["--ledger", "other.json"]];
  const runs = await Promise.all(
    ledgers.map((flags, person) => cli(["answer", `1=:person ${person}`, ...flags])),
  );
  const heard = runs.filter(({ exitCode }) => exitCode === 0).map(({ json }) => json.results[0].message);
  expect(heard).toEqual([record("esc-1-1").resolution]);
  expect(decision("shop-esc-1-1").closing_evidence).toContain(heard[0]);
  expect(record("esc-1-1").triage_note.split("\n")).toHaveLength(2);
});

needs("strace", "a run that is cut short", () => {
  // Every write ends in a rename, so these are all the states that the stores can be left in.
  test.each([
    [MAIN, "signal=KILL", "shop-esc-1-1"],
    [MAIN, "error=ENOSPC", "shop-esc-1-1"],
    [RECON, "signal=KILL", "shop-recon-esc-1-1"],
  ])("in %s, by %s at each write, is finished by the next", async (queue, fault, decisionId) => {
    let faulted = 0;
    for (let step = 1; ; step++) {
      const { answer, apply, box, decision, file, ledger, present, record } = desk({
        [`${queue}/.watcher-rearm-exclude`]: "esc-1-1\n",
      });
      file("esc-1-0", { level: 1 }, queue);
      file("esc-1-1", { members: ["esc-1-0"], triage_note: "old" }, queue);
      await present();
      const tracing = ["-o", "trace", "-e", "trace=/^rename", "-e", `inject=/^rename:${fault}:when=${step}`];
      const first = await box.run("strace", [...tracing, "prepare-sitting", "answer", "1=B", "--now", NOW]);
      if (!/INJECTED|SIGKILL/.test(box.read("trace"))) break;
      faulted++;
      if (first.exitCode === 0) expect(decision(decisionId).state).toBe("answered");

      // Either verb finishes it, once the answer is on record.
      const isOnRecord = ledger().entries[0].answer !== undefined;
      const [result] = await (isOnRecord && step % 2 === 0 ? apply() : answer("1=B"));
      expect(result.status, `step ${step}`).toMatch(/applied$/);
      expect(result.payloads).toHaveLength(queue === RECON ? 3 : 0);
      const after = record("esc-1-1", queue);
      expect(after.triage_note.split("\n")).toHaveLength(3);
      expect(ledger().entries[0]).toMatchObject({ answer_rounds: 1, answer: { applied_at: NOW } });
      expect(decision(decisionId)).toMatchObject({
        state: "answered",
        closing_evidence: expect.stringContaining("B: Drop it"),
      });
      if (queue === MAIN)
        expect([after.resolution, record("esc-1-0").resolution]).toEqual(["B: Drop it", "B: Drop it"]);
      else expect([after.amendments.length, box.read(queue, ".watcher-rearm-exclude")]).toEqual([1, ""]);
    }
    expect(faulted).toBeGreaterThanOrEqual(5);
  });
});
