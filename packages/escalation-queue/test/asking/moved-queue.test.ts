import { mkdirSync } from "node:fs";
import { sandbox } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { overStdio } from "../mcp-clients.ts";
import { record } from "../queue-fixture.ts";
import { QUESTION, QUEUE } from "./support.ts";

/** A project that has asked one question in its own queue, and is about to get `data/escalations`. */
async function beforeTheMove() {
  const box = sandbox();
  const run = (...args) => box.run("escalation-queue", args);
  await run("ask", QUESTION);
  const old = (await run("where", "--json")).json.queue_dir;
  return {
    box,
    old,
    run,
    move: () => mkdirSync(box.path(QUEUE), { recursive: true }),
    answer: () => run("resolve", "esc-ask-1", "--resolution", "Yes", "--queue-dir", old),
  };
}

test("an earlier question is joined, keeps its id to itself, and has its answer collected once", async () => {
  const { old, run, move, answer } = await beforeTheMove();
  move();
  expect((await run("ask", QUESTION)).json).toMatchObject({ id: "esc-ask-1", joined: true });
  expect((await run("ask", "Something else?")).json.id).toBe("esc-ask-2");
  expect(await run("list", "--ids")).toMatchObject({
    lines: ["esc-ask-2"],
    stderr: expect.stringContaining(`1 pending record in --queue-dir ${old}`),
  });
  await answer();
  expect((await run("answers")).json).toMatchObject([{ id: "esc-ask-1", resolution: "Yes" }]);
  expect((await run("ask", QUESTION)).json).toMatchObject({ id: "esc-ask-3", joined: false });
});

test("where another program reuses the id, a wait takes the caller's own record or refuses", async () => {
  const { box, run, answer } = await beforeTheMove();
  box.write(
    { "esc-ask-1.json": record("esc-ask-1", { status: "resolved", resolution: "Not yours" }) },
    QUEUE,
  );
  await answer();
  const stranger = await box.run("escalation-queue", ["wait", "esc-ask-1", "--project-root", box.project], {
    cwd: box.home,
  });
  expect(stranger).toMatchObject({ exitCode: 1, json: { code: "ambiguous_id" } });
  expect((await run("wait", "esc-ask-1", "--queue-dir", QUEUE)).json.resolution).toBe("Not yours");
  expect((await run("answers", "--peek")).json).toHaveLength(1);
  expect((await run("wait", "esc-ask-1")).json.resolution).toBe("Yes");
});

test("a server from before the move shares asks and numbers with the shell", async () => {
  const { box, run, move } = await beforeTheMove();
  const { call } = await overStdio(box);
  move();
  expect((await run("ask", "From the shell?")).json.id).toBe("esc-ask-2");
  expect(await call("ask_human", { question: "From the shell?" })).toMatchObject({ joined: true });
  expect((await call("ask_human", { question: "From the server?" })).id).toBe("esc-ask-3");
  await run("resolve", "esc-ask-2", "--resolution", "Yes");
  expect((await call("wait_for_answer", { escalation_id: "esc-ask-2" })).resolution).toBe("Yes");
});
