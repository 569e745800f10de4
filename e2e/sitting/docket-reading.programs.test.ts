import { preparation, sandbox } from "@watchbill/testkit";
import { orchestrate } from "@watchbill/testkit/orchestrator";
import { expect, test } from "vitest";
import { askAll, inChromium, PHONE, visit } from "./docket.ts";
import { ask, options, show, startThreeAlike } from "./person.ts";

const MARKUP = "<img src=x onerror=alert(1)>";
const DETAIL = `## Plan
- copy **all** rows
- ${MARKUP}

| Table | ${"Wide".repeat(30)} |
|---|--:|
| orders | 31 |

\`\`\`diff
-old ${"x".repeat(200)}
+new
\`\`\`
[docs](https://docs.example/a) ![chart](https://docs.example/c.png) [run](javascript:alert(1))`;

inChromium("what the docket shows", () => {
  test("Markdown is formatted at the width of a phone, fetches nothing and hides no address", async () => {
    const box = sandbox();
    await ask(box, "Go?", "--detail", DETAIL, ...options("Yes", "No"));
    const { page, faults } = await visit(box, PHONE);
    const texts = (selector) => page.locator(`.markdown ${selector}`).allTextContents();
    expect(await Promise.all(["h4", "li", "td", ".added", "img"].map(texts))).toEqual([
      ["Plan"],
      ["copy all rows", MARKUP],
      ["orders", "31"],
      ["+new\n"],
      [],
    ]);
    expect(await texts("a")).toEqual(["https://docs.example/a", "https://docs.example/c.png"]);
    expect(await texts("> p")).toEqual([expect.stringContaining("run (javascript:alert(1))")]);
    const overflow = (parts) => parts.map((part) => part.scrollWidth - part.clientWidth);
    expect(await page.locator("html, .reading, pre").evaluateAll(overflow)).toEqual([0, 0, 0]);
    const heights = await page
      .locator(":is(button, input, textarea):visible")
      .evaluateAll((targets) => targets.map((target) => target.getBoundingClientRect().height));
    expect(Math.min(...heights)).toBeGreaterThanOrEqual(44);
    expect(faults).toEqual([]);
  });

  test("the same question from several agents is one row, and each that is ticked gets the answer", async () => {
    const box = sandbox();
    const agents = await startThreeAlike(box);
    const { page, card, press, chosen } = await visit(box);
    await card("Waiting now").getByText("The asker recommends this").waitFor();
    expect([await page.locator(".row").allTextContents(), await chosen()]).toEqual([["1Where?×3"], []]);

    await page.locator(".twins input").first().uncheck();
    await press("c", "b", "a", "c", "Enter");
    await page.getByText("That looked like a word").waitFor();
    await page.getByRole("button", { name: "Send A, B to 2" }).click();
    await press(3000);
    for (const agent of [agents[0], agents[2]]) {
      expect((await agent.finished).json.resolution).toMatch(/^A: iOS.*B: Android$/s);
    }
    expect((await box.run("watchbill", ["history", "--json"])).stdout).toMatch(/"surface": ?"docket"/);
    expect([await page.locator(".card").getAttribute("aria-label"), agents[1].running]).toEqual([
      "Question 2",
      true,
    ]);
  });

  test("an answer that nobody collects can be marked done, and is shown when the question comes again", async () => {
    const box = sandbox();
    await askAll(box, "Keep the CSV loader?");
    const { page, card, press, chosen } = await visit(box);
    await press("b", "Enter", 3000);
    const undone = page.getByRole("region", { name: "Answered, not yet done" });
    await undone.getByRole("button", { name: "Mark done" }).click();
    await undone.getByText("Done", { exact: true }).waitFor();

    await askAll(box, "Keep the CSV loader?");
    await card(/Answered before, on \d{4}-\d\d-\d\d: B: No/).waitFor();
    expect(await chosen()).toEqual([]);
  });

  test("a prepared question is shown whole and as text, and asks what happens to the task", async () => {
    const box = sandbox();
    await orchestrate(box);
    const id = await ask(box, "W".repeat(300), "--detail", MARKUP, "--task-id", "12");
    const prepared = preparation(["esc", box.path("data/escalations"), id], {
      question: `${MARKUP}?`,
      options: [
        { label: "A", text: "x".repeat(300), ramification: "Both stay in use", action: "resume" },
        { label: "B", text: "Drop it", ramification: MARKUP },
      ],
    });
    await box.run("prepare-sitting", ["record", "--from", "-"], { input: JSON.stringify(prepared) });
    const phone = { viewport: { width: 320, height: 640 }, colorScheme: "dark" };
    const { page, card, faults, server, option, chosen, pass } = await visit(box, phone);

    const text = await card("Drop it").innerText();
    for (const part of [
      "blocking",
      `${MARKUP}?`,
      "Recommended",
      "Both stay in use",
      "Why A: task 14 needs it",
    ]) {
      expect(text).toContain(part);
    }
    expect([await page.locator("img").count(), await chosen()]).toEqual([0, []]);
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(320);
    expect(await page.evaluate("getComputedStyle(document.documentElement).backgroundColor")).toBe(
      "rgb(18, 20, 23)",
    );

    // An orchestrator acts on the close, and only option A says how.
    const action = page.getByRole("combobox");
    await option("Both stay in use").check();
    expect(await action.isVisible()).toBe(false);
    await option("Drop it").check();
    await action.selectOption("restart");
    await page.getByRole("button", { name: "Send B" }).click();
    await pass(3000);
    await server.printed(/"tool":"update_task"/);
    expect(await show(box, id)).toMatchObject({ resolution: "B: Drop it", resolution_action: "restart" });
    expect(faults).toEqual([]);
  });
});
