import { needs } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { project, QUESTION } from "./support.ts";

function killedAt(box, call, nth, args) {
  const fault = ["-e", `trace=/^${call}`, "-e", `inject=/^${call}:signal=KILL:when=${nth}`];
  return box.run("strace", ["-o", "/dev/null", ...fault, "escalation-queue", ...args]);
}

needs("strace", "killed part way", () => {
  test("at any sync of an ask, a retry leaves one question whose answer comes back", async () => {
    let kills = 0;
    for (;;) {
      const box = project();
      if ((await killedAt(box, "fsync", kills + 1, ["ask", QUESTION])).exitCode === 0) break;
      kills++;
      const retried = await box.ask();
      expect(box.pending()).toEqual([`${retried.json.id}.json`]);
      await box.answer(retried.json.id, "Yes");
      expect(await box.queue(["answers"])).toMatchObject({ json: [{ resolution: "Yes" }], stderr: "" });
    }
    // The counter, the receipt and the record each sync a file and a folder.
    expect(kills).toBeGreaterThanOrEqual(6);
  });

  test("after printing an answer but before collecting it, the answer is offered again", async () => {
    const box = project();
    await box.answer((await box.ask()).json.id, "Yes");
    const killed = await killedAt(box, "rename", 1, ["wait", "esc-ask-1"]);
    expect([killed.signal, killed.json.resolution]).toEqual(["SIGKILL", "Yes"]);
    expect((await box.ask()).json.resolution).toBe("Yes");
  });
});
