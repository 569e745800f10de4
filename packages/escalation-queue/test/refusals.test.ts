import { expect, test } from "vitest";
import { overStdio } from "./mcp-clients.ts";
import { project, record, ruling } from "./queue-fixture.ts";

test("a blank ruling closes nothing, by any route", async () => {
  const { box, run, get } = await project([record("esc-7-1")]);
  const { call } = await overStdio(box);
  for (const resolution of ["", " \r\n", "\u200b\u00a0"]) {
    expect((await run(["resolve", "esc-7-1", "--resolution", resolution])).exitCode).toBe(2);
    expect((await call("resolve_issue", ruling({ resolution, action: "abandon" }))).error).toContain("blank");
  }
  expect(get("esc-7-1").status).toBe("pending");
});

test("a veto in the root cause is a pin, on a record or on a member", async () => {
  const veto = record("esc-7-1", { root_cause: " veto-pin-do-not-close:7" });
  const { run, get } = await project([veto, record("esc-8-1", { level: 2, members: ["esc-7-1"] })]);
  for (const id of ["esc-7-1", "esc-8-1"]) {
    expect((await run(["resolve", id, "--resolution", "Go"])).json).toMatchObject({
      code: "declared_pin_refused",
      declared_pins: [{ escalation_id: "esc-7-1", reason: veto.root_cause }],
    });
  }
  await run(["resolve", "esc-8-1", "--resolution", "Go", "--acknowledge-declared-pins", "esc-7-1"]);
  expect(get("esc-7-1").status).toBe("resolved");
});
