import { needs, sandbox, until } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { ageLease } from "./files.ts";
import { Model } from "./model.ts";
import { VERBS } from "./operations.ts";
import { launch } from "./scheduler.ts";

// This takes three processes in one order, which random histories seldom reach.
needs("flock", "a takeover that is under way", () => {
  test("is not hidden from a second heartbeat by the first", async () => {
    const box = sandbox();
    const model = new Model();
    await launch(box, { operation: VERBS.claim({ word: "old" }) }).finished;
    model.files.leaseHolder = "old";
    ageLease(box);

    const claim = launch(box, {
      operation: VERBS.claim({ word: "new" }),
      fault: { signal: "SIGSTOP", step: 1 },
    });
    await claim.printed(/#SIGSTOP/);
    const heartbeat = () => launch(box, { operation: VERBS.heartbeat({ model }) });
    const first = heartbeat();
    await first.printed(/#waiting/);
    const second = heartbeat();
    await second.printed(/#waiting|result/);
    await until(() => {
      claim.kill("SIGCONT");
      return !claim.running;
    });

    expect((await claim.finished).json.decision).toBe("acquired");
    for (const { finished } of [first, second]) expect((await finished).json.result).toBe("refused");
  });
});
