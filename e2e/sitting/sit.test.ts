import { needs, sandbox } from "@watchbill/testkit";
import { orchestrate } from "@watchbill/testkit/orchestrator";
import { expect, test } from "vitest";
import { ask, CTRL_D, ENTER, ESCAPE, options, show, sit, startThreeAlike } from "./person.ts";

test("without a terminal, sit names the other ways to answer", async () => {
  const { exitCode, stderr } = await sandbox().run("prepare-sitting", ["sit"]);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining("`brief` and `answer`")]);
});

needs("script", "sit", () => {
  test("skips, goes back, takes free text and a dismissal, and picks up a new question", async () => {
    const box = sandbox();
    const skipped = await ask(box, "First\x1b]0;title\x07?", "--detail", `${"line\n".repeat(30)}the end`);
    const worded = await ask(box, "Second?", ...options("Yes", "No"));
    const terminal = sit(box);
    await terminal.at("Your answer (1 of 2)", `r${ENTER}`);
    await terminal.at("the end");
    const late = await ask(box, "Third?");
    await terminal.at("Your answer (1 of 2)", `s${ENTER}`);
    await terminal.at("Your answer (2 of 3)", `a${ENTER}`);
    await terminal.at("A note with A", ESCAPE);
    await terminal.at("Your answer (2 of 3)", `o${ENTER}`);
    await terminal.at("In your own words", ENTER);
    await terminal.at("Type an answer", `Neither${ENTER}`);
    await terminal.at("Your answer (3 of 3)", `x${ENTER}`);
    await terminal.at("Why dismiss it?", `moot${ENTER}`);

    const { result, screen } = await terminal.end();
    expect(result).toMatchObject({ answered: [2, 3], skipped: [1], waiting: [1], interrupted: false });
    expect(screen).not.toContain("\x1b]");
    expect(await Promise.all([skipped, worded, late].map((id) => show(box, id)))).toMatchObject([
      { status: "pending" },
      { status: "resolved", resolution: "Neither" },
      { status: "dismissed", resolution: "Dismissed: moot" },
    ]);
  });

  test("a paste of many lines is one note, and answers nothing else", async () => {
    const box = sandbox();
    const ids = [await ask(box, "First?"), await ask(box, "Second?", ...options("Drop", "Keep"))];
    const lines = Array.from({ length: 400 }, (_, index) => `key${index} = a value from a café's config`);
    const paste = `\x1b[200~${lines.join("\r")}\r\x1b[201~`;
    const terminal = sit(box);
    await terminal.at("Your answer (1 of 2)", paste);
    await terminal.at("is not a choice", ESCAPE);
    await terminal.at("to choose", `o${ENTER}`);
    await terminal.at("In your own words", `Use ${paste}!${ENTER}`);
    await terminal.at("Your answer (2 of 2)", CTRL_D);

    const { screen } = await terminal.end();
    expect(screen.lastIndexOf("\x1b[?2004l")).toBeGreaterThan(screen.indexOf("\x1b[?2004h"));
    expect(await Promise.all(ids.map((id) => show(box, id)))).toMatchObject([
      { resolution: `Use ${lines.join(" ")} !` },
      { status: "pending" },
    ]);
  });

  test("asks what happens to an orchestrator's task", async () => {
    const box = sandbox();
    await orchestrate(box);
    const id = await ask(box, "Go on?", "--task-id", "12", ...options("Stop here"));
    const terminal = sit(box);
    await terminal.at("Your answer", `a${ENTER}`);
    await terminal.at("What happens to the task?", `4${ENTER}`);
    await terminal.at("A note with A", ENTER);

    expect((await terminal.end()).result.results[0].payloads).toContainEqual(
      expect.objectContaining({ tool: "update_task" }),
    );
    expect(await show(box, id)).toMatchObject({ status: "dismissed", resolution_action: "abandon" });
  });

  test("gives several options to those of a group who are named, and records the surface", async () => {
    const box = sandbox();
    const agents = await startThreeAlike(box);
    const terminal = sit(box);
    await terminal.at("waiting now");
    await terminal.at("○ C  Web (the asker recommends this)", `b a${ENTER}`);
    await terminal.at("Who gets this answer?", `1 3${ENTER}`);
    await terminal.at("A note with A, B", ENTER);
    await terminal.at("Your answer (3 of 3)", CTRL_D);

    expect((await terminal.end()).result).toMatchObject({ answered: [1, 3], waiting: [2] });
    for (const agent of [agents[0], agents[2]]) {
      expect((await agent.finished).json.resolution).toMatch(/^A: iOS.*B: Android$/s);
    }
    expect((await box.run("watchbill", ["history", "--json"])).stdout).toMatch(/"surface": ?"sit"/);
  });

  test("stops at a question that closes on screen, and marks an answer done", async () => {
    const box = sandbox();
    await ask(box, "First?", ...options("Yes", "No"));
    const second = await ask(box, "Second?", ...options("Yes", "No"));
    const terminal = sit(box);
    await terminal.at("Your answer (1 of 2)");
    await box.run("prepare-sitting", ["answer", "1=B"]);
    await terminal.at("no longer waiting");
    await terminal.at("Go on", `a${ENTER}${ENTER}`);
    await terminal.at("is not a choice", CTRL_D);
    await terminal.end();
    expect((await show(box, second)).status).toBe("pending");

    const again = sit(box, "--done");
    await again.at("Answered, not yet done (1 of 1)", `d${ENTER}`);
    await again.at("Your answer", CTRL_D);
    await again.end();
    expect((await box.run("prepare-sitting", ["brief", "--json"])).json.answered_not_done).toEqual([]);
  });

  test("claims no success for a question that was closed while it was on screen", async () => {
    const box = sandbox();
    const id = await ask(box, "First?", ...options("Yes", "No"));
    await ask(box, "Second?");
    const terminal = sit(box);
    await terminal.at("Your answer (1 of 2)", `a${ENTER}`);
    await terminal.at("A note with A");
    await box.run("prepare-sitting", ["answer", "1=B"]);
    await terminal.at("", ENTER);
    await terminal.at("Your answer (1 of 1)", CTRL_D);

    const { result, screen } = await terminal.end();
    expect(result).toMatchObject({
      answered: [],
      interrupted: true,
      results: [{ status: "closed_elsewhere" }],
    });
    expect(screen).not.toContain("Sent:");
    expect((await show(box, id)).resolution).toBe("B: No");
  });
});
