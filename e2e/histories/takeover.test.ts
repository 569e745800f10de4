import { needs, sandbox, until } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { launch } from "./launch.ts";
import { Model } from "./queue/model.ts";
import { VERBS } from "./queue/operations.ts";
import { fileStore } from "./store.ts";

// This takes three processes in one order, which random histories seldom reach.
needs("flock", "a takeover that is under way", () => {
  test("is not hidden from a second heartbeat by the first", async () => {
    const box = sandbox();
    const model = new Model();
    await launch(box, { operation: VERBS.claim({ word: "old" }) }).finished;
    model.stored.leaseHolder = "old";
    await fileStore(box).ageLease();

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
