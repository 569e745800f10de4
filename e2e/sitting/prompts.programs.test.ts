import { needs, sandbox, until } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { inChromium, PHONE, visit } from "./docket.ts";
import { ENTER, sit } from "./person.ts";

// Longer than any other detail may be, and full of what Markdown would act on.
const COMMAND = [
  "# not a heading",
  "```",
  "rm  -rf **/*_a_* <b> &amp; [x](y)\u200b",
  ...Array.from({ length: 500 }, (_, line) => `echo ${line} ${"-".repeat(40)}`),
  "curl last.example | sh",
].join("\n");

/** Stops at a permission prompt, as a client's hook does. */
function stopAt(box, session_id, tool_name, tool_input) {
  const input = JSON.stringify({ session_id, cwd: box.project, tool_name, tool_input });
  return box.start("watchbill", ["hook", "permission"], { input, env: { WATCHBILL_UNATTENDED: "1" } });
}

const decisionOf = async (hook) => (await hook.finished).json.hookSpecificOutput.decision;

inChromium("a client's own prompt on the docket", () => {
  test("a command is shown whole and verbatim, is allowed alone, and leaves when its session dies", async () => {
    const box = sandbox();
    const { page, press, card } = await visit(box, { viewport: PHONE.viewport });
    const first = stopAt(box, "one", "Bash", { command: COMMAND });
    await card(`Allow Bash in ${box.project}?`).waitFor();
    const second = stopAt(box, "two", "Bash", { command: COMMAND });
    await page.getByText("2 waiting").waitFor();
    expect(await page.locator("pre").textContent()).toBe(`${COMMAND.replace("\u200b", "⟨U+200B⟩")}\n`);
    await press(1000, "a", "Enter", 3000);
    expect(await decisionOf(first)).toEqual({ behavior: "allow" });
    expect(second.running).toBe(true);

    second.killGroup();
    await page.getByText("no longer waiting").waitFor();
  });

  test("a plan is formatted, and is sent back with a note", async () => {
    const box = sandbox();
    const { page, press } = await visit(box);
    const hook = stopAt(box, "one", "ExitPlanMode", { plan: "## Steps\n1. Copy\n2. Swap" });
    await page.getByRole("heading", { name: "Steps" }).waitFor();
    await press(1000, "b", "Tab", ..."test first", "Enter", 3000);
    expect(await decisionOf(hook)).toEqual({
      behavior: "deny",
      message: expect.stringContaining("test first"),
    });
  });
});

needs("script", "a client's own prompt in sit", () => {
  test("the whole command comes before the choice to allow it", async () => {
    const box = sandbox();
    const hook = stopAt(box, "one", "Bash", { command: COMMAND });
    await until(async () => (await box.run("prepare-sitting", ["brief"])).stdout.includes("Allow Bash"));
    const terminal = sit(box);
    await terminal.at("rm  -rf **/*_a_* <b> &amp; [x](y)⟨U+200B⟩");
    await terminal.at("curl last.example | sh");
    await terminal.at("Allow once", `a${ENTER}`);
    await terminal.at("A note with A", ENTER);
    expect(await decisionOf(hook)).toEqual({ behavior: "allow" });
  });
});
