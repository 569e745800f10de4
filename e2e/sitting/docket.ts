// The docket in a browser whose clock stands still until a test moves it, so that "300 ms later" means
// that on any machine.
import { needs } from "@watchbill/testkit";
import { afterAll, beforeAll } from "vitest";
import { ask, launchChromium, openDocket, options, show } from "./person.ts";

export const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };
export const LONG_DETAIL = Array.from({ length: 120 }, (_, line) => `Paragraph ${line}`).join("\n\n");

let browser = null;

export function inChromium(title, define) {
  needs("chromium", title, () => {
    beforeAll(async () => {
      browser = await launchChromium();
    });
    afterAll(() => browser.close());
    define();
  });
}

/** Asks each question in turn, with the options Yes and No. */
export async function askAll(box, ...questions) {
  const ids = [];
  for (const question of questions) ids.push(await ask(box, question, ...options("Yes", "No")));
  return ids;
}

/** Opens the docket and reads its first question. */
export async function visit(box, settings = {}) {
  const prepare = async (page) => {
    await page.clock.install();
    await page.clock.pauseAt(Date.now() + 60_000);
  };
  const opened = await openDocket(box, browser, { ...settings, prepare });
  const { page } = opened;
  const pass = (milliseconds) => page.clock.runFor(milliseconds);
  const read = async () => {
    await page.locator(".reading").waitFor();
    await pass(1000);
  };
  await read();
  return {
    ...opened,
    pass,
    read,
    note: page.getByRole("textbox"),
    bar: page.locator(".delivery"),
    option: (name) => page.getByRole("radio", { name }),
    heading: () => page.locator(".question").textContent(),
    chosen: () => page.locator(".choice:has(:checked)").allTextContents(),
    /** Each argument is a key, or a pause in milliseconds. */
    async press(...steps) {
      for (const step of steps) await (typeof step === "number" ? pass(step) : page.keyboard.press(step));
    },
    /** What each question was answered with, once all that the page holds has gone out. */
    async answers(ids) {
      await pass(3000);
      await page.locator(".delivery:not([data-state=sending])").waitFor({ state: "attached" });
      return Promise.all(ids.map(async (id) => (await show(box, id)).resolution));
    },
  };
}
