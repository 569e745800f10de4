import { setTimeout as delay } from "node:timers/promises";
import { needs, sandbox, until } from "@watchbill/testkit";
import { expect, onTestFinished, test } from "vitest";
import { ask, options, show } from "./person.ts";

/** Runs `sit` over three questions, in a tmux server of the test's own. */
async function sitInTmux(...flags) {
  const box = sandbox();
  const ids = [];
  for (const question of ["First?", "Second?", "Third?"]) {
    ids.push(await ask(box, question, ...options("Yes", "No"), ...flags));
  }
  const tmux = (...args) => box.run("tmux", ["-u", "-S", box.path(box.home, "tmux"), ...args]);
  await tmux("new-session", "-d", "-x", "100", "-y", "200", "prepare-sitting sit; cat");
  onTestFinished(() => tmux("kill-server"));
  const see = (text) => until(async () => (await tmux("capture-pane", "-p")).stdout.includes(text));
  await see("(1 of 3)");
  return {
    see,
    keys: (...keys) => tmux("send-keys", ...keys),
    /** The pause is the pace of the input, not a wait for anything. */
    async drip(pieces, pause) {
      for (const piece of pieces) await tmux("send-keys", "-l", "--", piece).then(() => delay(pause));
    },
    async end() {
      await tmux("send-keys", "C-c");
      await see("still waiting");
      return Promise.all(ids.map(async (id) => (await show(box, id)).resolution));
    },
  };
}

const LINES = ["use this:\r", "a\r", "\r", "x\r", "\r", "b\r", "box\r", "a\r", "\r"];

needs("tmux", "sit under tmux", () => {
  test("a held Enter chooses nothing, and after a choice answers only that question", async () => {
    const { drip, see, end } = await sitInTmux();
    await drip([...Array(10).fill("\r"), "b", ...Array(40).fill("\r")], 30);
    await see("(2 of 3)");
    await drip(Array(10).fill("\r"), 30);
    expect(await end()).toEqual(["B: No", null, null]);
  });

  test("a slow paste at the menu answers nothing", async () => {
    const { drip, see, end } = await sitInTmux();
    await drip(LINES, 100);
    await see("is not a choice");
    expect(await end()).toEqual([null, null, null]);
  });

  test("a slow paste with no marks answers only the question that it began in", async () => {
    const { keys, drip, see, end } = await sitInTmux();
    await keys("o", "Enter");
    await see("In your own words");
    await drip([LINES[0], ...LINES, ...LINES], 100);
    await see("(2 of 3)");
    expect(await end()).toEqual(["use this:", null, null]);
  });

  test.each([
    ["in one piece with no marks", [LINES.join("")]],
    ["slowly, with its marks split", ["\x1b[2", "00~", ...LINES, "\x1b[20", "1~"]],
  ])("a paste that arrives %s is one note, and is not sent", async (_how, pieces) => {
    const { keys, drip, see, end } = await sitInTmux();
    await keys("o", "Enter");
    await see("In your own words");
    await drip(pieces, 100);
    await see("box a");
    await keys("Enter");
    await see("(2 of 3)");
    expect(await end()).toEqual(["use this: a x b box a", null, null]);
  });
});
