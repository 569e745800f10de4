import { needs, sandbox } from "@watchbill/testkit";
import { expect, onTestFinished, test } from "vitest";
import { CTRL_C, ENTER, launchChromium, openDocket, options, sit } from "./person.ts";

needs(["chromium", "script"], "three agents in two projects", () => {
  test("each gets its own answer: by command, in the terminal and on the page", async () => {
    const box = sandbox();
    const [shop, billing] = [box.repository(), box.repository({}, "../billing")];
    const agents = [];
    for (const [cwd, question, ...choices] of [
      [shop, "Keep the CSV loader?", "Keep it", "Delete it"],
      [billing, "Round refunds up?", "Round up", "Round down"],
      [shop, "Migrate tonight?", "Tonight", "On Sunday"],
    ]) {
      const agent = box.start("escalation-queue", ["ask", question, ...options(...choices), "--wait"], {
        cwd,
      });
      await agent.printed(/esc-/);
      agents.push(agent);
    }
    const [first, second, third] = agents;
    const answerOf = async (agent) => {
      const { exitCode, json } = await agent.finished;
      return [exitCode, json.summary, json.resolution];
    };

    const brief = await box.run("prepare-sitting", ["brief"], { cwd: box.home });
    expect(brief.stdout).toMatch(/### 1\..*CSV loader.*### 2\..*refunds.*### 3\..*Migrate/s);
    await box.run("prepare-sitting", ["answer", "1=B:nobody calls it"], { cwd: billing });
    expect(await answerOf(first)).toEqual([
      0,
      "Keep the CSV loader?",
      "B: Delete it\n\nNote: nobody calls it",
    ]);

    const terminal = sit(box);
    await terminal.at("Round refunds up?");
    await terminal.at("Your answer (1 of 2)", `b${ENTER}`);
    await terminal.at("A note with B", `as the bank does${ENTER}`);
    await terminal.at("Your answer (2 of 2)", CTRL_C);
    expect(await terminal.end()).toMatchObject({ exitCode: 0, result: { answered: [2], waiting: [3] } });
    expect(await answerOf(second)).toEqual([
      0,
      "Round refunds up?",
      "B: Round down\n\nNote: as the bank does",
    ]);
    expect(third.running).toBe(true);

    const browser = await launchChromium();
    onTestFinished(() => browser.close());
    const { page, faults } = await openDocket(box, browser);
    await page.getByRole("radio", { name: "Tonight" }).check();
    await page.getByRole("textbox").fill("after the backup");
    await page.getByRole("button", { name: "Send A" }).click();
    expect(await answerOf(third)).toEqual([0, "Migrate tonight?", "A: Tonight\n\nNote: after the backup"]);
    await page.getByText("Nothing needs you").waitFor();
    expect(faults).toEqual([]);

    expect([shop, billing].map((root) => box.git(["status", "--porcelain", "--ignored"], root))).toEqual([
      "",
      "",
    ]);
  });
});
