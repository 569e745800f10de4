import { needs, until } from "@watchbill/testkit";
import { tap } from "@watchbill/testkit/ntfy-server";
import { needsPostgres } from "@watchbill/testkit/test-postgres";
import { expect, test } from "vitest";
import { withReplies } from "./support.ts";

needs("ntfy", "a phone", () => {
  needsPostgres("with a database", (newDatabase) => {
    test("answers by a tap, but gets no buttons from a host that may not rule", async () => {
      const [{ box, ntfy, ask, watchbill, startAsking, buttonsOf }, db] = [
        await withReplies(),
        await newDatabase(),
      ];
      box.env.WATCHBILL_DATABASE_URL = db.url("person");
      const agent = startAsking("Drop it?");
      await tap((await buttonsOf("Drop it?"))[1]);
      expect(await agent.finished).toMatchObject({ exitCode: 0, json: { resolution: "B: Keep" } });

      box.env.WATCHBILL_DATABASE_URL = db.url("agent");
      const id = await ask("Ship it?");
      expect(await buttonsOf("Ship it?")).toBeUndefined();
      expect((await watchbill("notify", "--replies")).json.code).toBe("may_not_rule");
      await watchbill("withdraw", id);
      await until(async () => (await ntfy.showing()).length === 1);
    });
  });
});
