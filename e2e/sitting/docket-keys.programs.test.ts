import { sandbox } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { askAll, inChromium, LONG_DETAIL, visit } from "./docket.ts";
import { ask, options } from "./person.ts";

inChromium("a key answers only what the person meant", () => {
  test("keys that are drummed on answer one question", async () => {
    const box = sandbox();
    const ids = await askAll(box, "First?", "Second?");
    const { press, answers } = await visit(box);
    // Even a question that has been read before.
    await press("j", 1000, "k");
    for (let round = 0; round < 8; round++) await press("a", "Enter", 300);
    expect(await answers(ids)).toEqual(["A: Yes", null]);
  });

  test("a stray choice is never sent by a later Enter, and Esc clears it", async () => {
    const box = sandbox();
    const ids = await askAll(box, "First?", "Second?");
    const { press, answers, chosen } = await visit(box);
    await press("j", 1000, "x", "k", "a", "Enter", "Enter", 5000, "Enter", "Enter");
    expect(await chosen()).toEqual(["XDismiss"]);
    await press("Escape");
    expect(await chosen()).toEqual([]);
    expect(await answers(ids)).toEqual(["A: Yes", null]);
  });

  test("no word that is typed at the page is an answer, at any speed", async () => {
    const box = sandbox();
    const ids = [...(await askAll(box, "First shop?")), await ask(box, "Second shop?")];
    const { page, press, answers } = await visit(box);
    for (const pause of [80, 1200]) {
      for (const word of ["wait", "no", "fix it", "/shop", "ok", "bad idea", "just a", "only b"]) {
        await press(...[...word].flatMap((letter) => [letter, pause]), "Enter", 1000, "Escape", "k", 1000);
      }
    }
    await press("k", 80, "a", "Enter", 3000, "b", 80, "a", "Enter");
    expect(await answers(ids)).toEqual([null, null]);
    expect(await page.getByRole("status").first().textContent()).toMatch(/looked like typing/);
  });

  test("scrolling changes no choice, and Enter after it sends nothing", async () => {
    const box = sandbox();
    const ids = [await ask(box, "Long?", "--detail", LONG_DETAIL, ...options("Yes", "No"))];
    ids.push(...(await askAll(box, "Second?")));
    const { page, press, answers, chosen, option } = await visit(box);
    await option("Yes").click();
    await press("ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown", "Enter");
    await press("a", "PageUp", "Enter", "a");
    await page.evaluate(() =>
      document.querySelector(".reading").dispatchEvent(new WheelEvent("wheel", { bubbles: true })),
    );
    await press("Enter");
    expect(await chosen()).toEqual(["AYes"]);
    expect(await answers(ids)).toEqual([null, null]);

    await press("PageDown", "PageDown", "PageDown", "b", "Enter");
    expect(await answers(ids)).toEqual(["B: No", null]);
  });

  test("a question that closes elsewhere stays, with a notice, and J goes on from it", async () => {
    const box = sandbox();
    const ids = await askAll(box, "First?", "Second?", "Third?", "Fourth?");
    const { page, press, answers, heading } = await visit(box);
    await press("j", "j", 1000, "b");
    await box.run("escalation-queue", ["resolve", ids[2], "--resolution", "moot"]);
    await page.getByText("no longer waiting").waitFor();
    await press("Enter");
    expect(await heading()).toBe("Third?");
    await press("j", 1000, "a", "Enter");
    expect(await answers(ids)).toEqual([null, null, "moot", "A: Yes"]);
  });

  test("only a key that works is shown as one", async () => {
    const box = sandbox();
    const id = await ask(
      box,
      "Which?",
      ...options(...Array.from({ length: 11 }, (_, at) => `Way ${at + 1}`)),
    );
    const { page, press, answers, option } = await visit(box);
    expect((await page.locator(".choices kbd").allTextContents()).join("")).toBe("ABCDEFGHIOX");
    await option("Way 10").focus();
    await press("Space", "Enter");
    expect(await answers([id])).toEqual(["J: Way 10"]);
  });

  test("a question that arrives on an empty page can be answered by keyboard", async () => {
    const box = sandbox();
    const { page, press, answers, card, faults } = await visit(box);
    await page.getByText("Nothing needs you").waitFor();
    const ids = await askAll(box, "First?");
    await card("First?").waitFor();
    expect(await page.title()).toBe("(1) Docket");
    await press(1000, "o", "Enter", ..."neither", "Enter");
    expect(await answers(ids)).toEqual(["neither"]);
    expect([await page.title(), faults]).toEqual(["Docket", []]);
  });

  test("sixty questions in six projects are grouped, filtered and searched", async () => {
    const box = sandbox();
    const projects = ["ads", "billing", "cart", "docs", "email", "feeds"];
    for (const project of projects) {
      const root = box.repository({}, `../${project}`);
      for (let task = 1; task <= 10; task++) {
        const record = { id: `esc-${task}-1`, task_id: `${task}`, summary: `Step ${task} of ${project}?` };
        const fields = { agent_role: "coder", severity: "blocking", category: "question", options: ["Yes"] };
        box.write({ [`data/escalations/${record.id}.json`]: { ...record, ...fields } }, root);
      }
      await box.run("prepare-sitting", ["brief"], { cwd: root });
    }
    const { page, press, heading, bar } = await visit(box);
    expect(await page.title()).toBe("(60) Docket");
    expect(await page.locator("nav h2").allTextContents()).toEqual(projects.map((name) => `${name} 10`));
    await press("p", "p");
    expect(await page.locator("nav h2").allTextContents()).toEqual(["billing 10"]);
    await press("P", "P", "/", ..."EMAIL step 7", "Enter");
    expect(await page.getByRole("searchbox").inputValue()).toBe("EMAIL step 7");
    expect(await heading()).toBe("Step 7 of email?");
    await press(1000, "a", "Enter", 3000);
    await bar.getByText("Sent: A: Yes").waitFor();
  });
});
