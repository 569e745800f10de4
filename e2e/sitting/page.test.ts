import { needs, preparation, sandbox } from "@watchbill/testkit";
import { orchestrate } from "@watchbill/testkit/orchestrator";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ask, launchChromium, openDocket, options, show } from "./person.ts";

needs("chromium", "the docket in a browser", () => {
  let browser = null;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser.close());

  test("works by keyboard, and no news takes away a half-typed note", async () => {
    const box = sandbox();
    const { page, card, faults, server } = await openDocket(box, browser);
    await page.getByText("Nothing needs you").waitFor();
    const first = await ask(box, "First?", ...options("Yes", "No"));
    await card("First?").waitFor();
    await page.keyboard.type("jbnhalf");

    await ask(box, "Second?");
    await card("Second?").waitFor();
    expect(await page.title()).toBe("(2) Docket");
    await page.keyboard.type(" and half\n");
    await card("First?").getByText("Note: half and half").waitFor();
    expect((await show(box, first)).resolution).toBe("B: No\n\nNote: half and half");

    await page.keyboard.type("omy own words");
    await page.reload();
    const draft = card("Second?").getByRole("textbox");
    expect(await draft.inputValue()).toBe("my own words");
    expect(await page.locator(".done").textContent()).toContain("First?");

    await box.run("prepare-sitting", ["answer", "2=:settled"]);
    await page.getByText("Your text was not sent").waitFor();
    expect(await draft.inputValue()).toBe("my own words");
    expect(faults).toEqual([]);

    server.kill();
    await page.getByRole("alert").getByText("Cannot reach").waitFor();
  });

  test("words typed before an amendment are kept, and not sent until they are chosen again", async () => {
    const box = sandbox();
    const id = await ask(box, "Drop it?", ...options("Yes", "No"));
    const { page, card } = await openDocket(box, browser);
    await card("Drop it?").getByRole("textbox").fill("go ahead");
    await box.run("escalation-queue", ["amend", id, "--detail", "Billing reads it"]);
    await page.getByText("This question has just changed").waitFor();
    expect(await card("Billing reads it").getByRole("button", { name: "Send" }).isDisabled()).toBe(true);
    await page.keyboard.type(" later\n");
    await page.locator(".verdict", { hasText: "go ahead later" }).waitFor();
    expect((await show(box, id)).resolution).toBe("go ahead later");
  });

  test("a long docket draws a form only as its question comes near", async () => {
    const box = sandbox();
    for (let task = 100; task < 200; task++) {
      const record = { id: `esc-${task}-1`, task_id: `${task}`, summary: `About ${task}?`, options: ["Yes"] };
      const fields = { agent_role: "coder", severity: "blocking", category: "question" };
      box.write({ [`data/escalations/${record.id}.json`]: { ...record, ...fields } });
    }
    await box.run("prepare-sitting", ["brief"]);
    const { page, card, faults } = await openDocket(box, browser);
    const last = card("About 199?");
    await last.waitFor({ state: "attached" });
    expect(await page.locator("form").count()).toBeLessThan(50);
    await last.evaluate((element) => element.scrollIntoView());
    await last.getByRole("radio", { name: "Yes" }).check();
    await page.keyboard.press("Enter");
    await last.getByText("A: Yes").waitFor();
    expect(faults).toEqual([]);
  });

  test("shows a prepared question whole, as text, at the width of a phone", async () => {
    const markup = "<img src=x onerror=alert(1)>";
    const box = sandbox();
    await orchestrate(box);
    const id = await ask(box, "W".repeat(300), "--detail", markup, "--task-id", "12");
    const prepared = preparation(["esc", box.path("data/escalations"), id], {
      question: `${markup}?`,
      options: [
        { label: "A", text: "x".repeat(300), ramification: "Both stay in use", action: "resume" },
        { label: "B", text: "Drop it", ramification: markup },
      ],
    });
    await box.run("prepare-sitting", ["record", "--from", "-"], { input: JSON.stringify(prepared) });
    const phone = { viewport: { width: 320, height: 640 }, colorScheme: "dark" };
    const { page, card, faults, server } = await openDocket(box, browser, phone);

    const text = await card("Drop it").innerText();
    for (const part of [
      "blocking",
      `${markup}?`,
      "Recommended",
      "Both stay in use",
      "Why A: task 14 needs it",
    ]) {
      expect(text).toContain(part);
    }
    expect(await page.locator("img").count()).toBe(0);
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(320);
    expect(await page.evaluate("getComputedStyle(document.documentElement).backgroundColor")).toBe(
      "rgb(18, 20, 23)",
    );

    // An orchestrator acts on the close, and only option A says how.
    const action = page.getByRole("combobox");
    await page.getByRole("radio", { name: "Both stay in use" }).check();
    expect(await action.isVisible()).toBe(false);
    await page.getByRole("radio", { name: "Drop it" }).check();
    await action.selectOption("restart");
    await page.getByRole("button", { name: "Send B" }).click();
    await server.printed(/"tool":"update_task"/);
    expect(await show(box, id)).toMatchObject({ resolution: "B: Drop it", resolution_action: "restart" });
    expect(faults).toEqual([]);
  });
});
