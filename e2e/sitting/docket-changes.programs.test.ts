import { preparation, sandbox } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { askAll, inChromium, PHONE, visit } from "./docket.ts";
import { ask, options } from "./person.ts";

const close = (box, id) => box.run("escalation-queue", ["resolve", id, "--resolution", "moot"]);

async function pointAt(page, locator) {
  const { x, y, width, height } = await locator.boundingBox();
  const point = [x + width / 2, y + height / 2];
  await page.mouse.move(...point);
  return point;
}

inChromium("nothing moves under the pointer", () => {
  test("when questions above close and arrive", async () => {
    const box = sandbox();
    const ids = await askAll(box, "First?", "Second?", "Third?");
    const { page, press, answers, option, note } = await visit(box);
    await press("j", 1000, "Tab", ..."half");
    const point = await pointAt(page, option("Yes"));
    const places = () => Promise.all([note, page.locator(".row").nth(2)].map((one) => one.boundingBox()));
    const before = await places();
    await close(box, ids[0]);
    await ask(box, "Urgent?", "--severity", "critical");
    await page.getByText("Urgent?").waitFor();
    expect(await places()).toEqual(before);

    await press(..." more");
    await page.mouse.click(...point);
    await page.getByRole("button", { name: "Send A" }).click();
    expect(await answers(ids)).toEqual(["moot", "A: Yes\n\nNote: half more", null]);
  });

  test("when Send is clicked twice", async () => {
    const box = sandbox();
    const ids = await askAll(box, "First?", "Second?");
    const { page, press, answers, chosen } = await visit(box);
    await press("j", 1000, "b", "k", "a");
    await page.getByRole("button", { name: "Send A" }).dblclick();
    expect(await chosen()).toEqual(["BNo"]);
    expect(await answers(ids)).toEqual(["A: Yes", null]);
  });

  test("when the server stops", async () => {
    const box = sandbox();
    await askAll(box, "First?");
    const { page, server, option, chosen } = await visit(box, { viewport: PHONE.viewport });
    const point = await pointAt(page, option("No"));
    server.kill();
    await page.getByRole("alert").getByText("Cannot reach").waitFor();
    await page.mouse.click(...point);
    expect(await chosen()).toEqual(["BNo"]);
  });
});

inChromium("a draft belongs to one question and one wording", () => {
  test("a reload keeps the question, the choice and the note", async () => {
    const box = sandbox();
    const ids = await askAll(box, "First?", "Second?");
    const { page, press, read, answers } = await visit(box);
    await press("j", 1000, "b", "Tab", ..."after the");
    await page.reload();
    await read();
    await press(..." backup", "Enter");
    expect(await answers(ids)).toEqual([null, "B: No\n\nNote: after the backup"]);
  });

  test("after an amendment the new wording leads, and a note waits for a new choice", async () => {
    const box = sandbox();
    const ids = await askAll(box, "Drop it on staging?");
    const { page, press, answers, heading } = await visit(box);
    await press("b", "Tab", ..."not");
    await box.run("escalation-queue", ["amend", ids[0], "--summary", "Drop it on production?"]);
    await page.getByText("This question has changed").waitFor();
    expect(await heading()).toBe("Drop it on production?");
    expect(await page.locator(".reworded").textContent()).toBe(
      "Changed. First asked as: Drop it on staging?",
    );
    await press(1000, ..." yet", "Enter", "Escape", "r", 1000, "Tab", "!", "Enter");
    expect(await answers(ids)).toEqual([null]);
    await press("Escape", "b", "Enter");
    expect(await answers(ids)).toEqual(["B: No\n\nNote: not yet!"]);
  });

  test("options that a preparation has swapped cannot be chosen until the notice is seen", async () => {
    const box = sandbox();
    box.write({ "data/escalations/.keep": "" });
    const ids = await askAll(box, "Go?");
    const { page, press, read, answers } = await visit(box);
    const swapped = ["No", "Yes"].map((text, at) => ({ label: "AB"[at], text, ramification: "Either way" }));
    const prepared = preparation(["esc", box.path("data/escalations"), ids[0]], { options: swapped });
    const input = JSON.stringify(prepared);
    expect((await box.run("prepare-sitting", ["record", "--from", "-"], { input })).stderr).toBe("");
    await page.reload();
    await read();
    await press("a", "Enter", 2000, "a", "Enter");
    expect(await answers(ids)).toEqual([null]);
    await page.getByRole("button", { name: "I have read it" }).click();
    await press(1000, "b", "Enter");
    expect(await answers(ids)).toEqual(["B: Yes"]);
  });

  test("another project's question under the same number and id starts empty", async () => {
    const box = sandbox();
    const ids = await askAll(box, "First?");
    const { page, press, read, note, chosen, card } = await visit(box);
    await press("a", "Tab", ..."for shop");
    await close(box, ids[0]);
    await page.getByText("Your text was not sent").waitFor();
    await box.run("prepare-sitting", ["new-sitting"]);
    const cwd = box.repository({}, "../billing");
    await box.run("escalation-queue", ["ask", "First?", ...options("Yes", "No")], { cwd });
    await page.reload();
    await read();
    await card("billing").waitFor();
    expect([await note.inputValue(), await chosen()]).toEqual(["", []]);
  });
});
