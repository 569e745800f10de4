import { sandbox, until } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { askAll, inChromium, visit } from "./docket.ts";
import { show } from "./person.ts";

inChromium("the docket says what has become of an answer", () => {
  test("it is held for three seconds, and can be taken back", async () => {
    const box = sandbox();
    const ids = await askAll(box, "First?", "Second?");
    const { press, answers, bar, heading, chosen } = await visit(box);
    await press("a", "Enter", 2900);
    expect(await bar.textContent()).toContain("About to send A: Yes");
    await bar.getByRole("button", { name: "Undo" }).click();
    expect([await heading(), await chosen()]).toEqual(["First?", ["AYes"]]);
    expect(await answers(ids)).toEqual([null, null]);

    await press("b", "Enter", 1000, "b", "Enter", "u");
    expect(await answers(ids)).toEqual(["B: No", null]);
    expect(await bar.textContent()).toContain("Sent: B: No");
  });

  test("it goes at once if the page is left", async () => {
    const box = sandbox();
    const [id] = await askAll(box, "First?");
    const { page, press } = await visit(box);
    await press("a", "Enter");
    await page.close({ runBeforeUnload: true });
    expect(await until(async () => (await show(box, id)).resolution)).toBe("A: Yes");
  });

  test("a request that a proxy holds times out, and can be tried again", async () => {
    const box = sandbox();
    const ids = await askAll(box, "First?");
    const { page, press, answers, bar } = await visit(box);
    await page.route("**/answer", () => {}, { times: 1 });
    await Promise.all([page.waitForRequest("**/answer"), press("a", "Enter", 3000)]);
    expect(await bar.textContent()).toContain("Sending A: Yes");
    await press(10_000);
    await bar.getByText("No reply in 10 seconds").waitFor();
    await bar.getByRole("button", { name: "Try again" }).click();
    expect(await answers(ids)).toEqual(["A: Yes"]);
  });

  test("an answer whose reply is lost is reported as sent", async () => {
    const box = sandbox();
    await askAll(box, "First?");
    const { page, press, bar } = await visit(box);
    await page.route("**/answer", (route) => route.fetch().then(() => route.abort()));
    await press("a", "Enter", 3000);
    await bar.getByText("Sent: A: Yes").waitFor();
  });

  test("a proxy's sign-in page is named as the cause, and the answer outlives the reload", async () => {
    const box = sandbox();
    await askAll(box, "First?");
    const { page, press, read, bar, chosen } = await visit(box);
    await page.route("**/answer", (route) =>
      route.fulfill({ contentType: "text/html", body: "<h1>Sign in</h1>" }),
    );
    await press("a", "Enter", 3000);
    await bar.getByText(/Not confirmed.*proxy.*sign in/).waitFor();
    await page.reload();
    await read();
    expect(await chosen()).toEqual(["AYes"]);
  });

  test("an answer that is too long is refused, and can be shortened", async () => {
    const box = sandbox();
    const ids = await askAll(box, "First?");
    const { press, answers, bar, note } = await visit(box);
    await press("a");
    await note.fill("word ".repeat(60_000));
    await press("Enter", 3000);
    await bar.getByText(/Not sent: .*256 KiB/).waitFor();
    await bar.getByRole("button", { name: "Show" }).click();
    await note.fill("word");
    await press(1000, "Enter");
    expect(await answers(ids)).toEqual(["A: Yes\n\nNote: word"]);
  });

  test("an answer that comes too late is reported as not sent", async () => {
    const box = sandbox();
    const ids = await askAll(box, "First?", "Second?");
    const { press, answers, bar } = await visit(box);
    await press("a", "Enter");
    await box.run("escalation-queue", ["amend", ids[0], "--detail", "Billing reads it"]);
    expect(await answers(ids)).toEqual([null, null]);
    expect(await bar.textContent()).toMatch(/Not sent: .*changed/);
  });
});
