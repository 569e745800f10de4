import { existsSync } from "node:fs";
import { join } from "node:path";
import { until } from "@watchbill/testkit";
import { needsClients, TOOLS } from "@watchbill/testkit/clients";
import { expect, test } from "vitest";
import { personWithClients } from "./person.ts";

const { shell } = TOOLS.claude;
const DIALOG = /Do you want to proceed/;
const write = (file_path, content) => ({ name: "Write", input: { file_path, content } });
const delegate = ({ prompt }, inBackground) => ({
  name: "Agent",
  input: {
    description: "Help",
    prompt,
    subagent_type: "general-purpose",
    ...(inBackground && { run_in_background: true }),
  },
});
const escalated = (cmd) => ({
  name: "exec_command",
  input: { cmd, sandbox_permissions: "require_escalated", justification: "It is outside the project" },
});

needsClients("a client's own prompts", () => {
  test("in Claude Code, a tool runs only when it is allowed, and each approval covers one call", async () => {
    const { box, clients, sees, answer } = await personWithClients();
    const { agent, screen } = await clients.interactive("claude");
    const allowed = agent.call(shell("echo once >> log"));
    expect((await sees(1)).text).toMatch(/Allow Bash in .*shop.*echo once >> log/s);
    await screen.shows(DIALOG);
    await answer("1=A");
    await allowed;

    for (const [reply, told] of [
      ["B:not twice", "not twice"],
      [":yes, go ahead", "yes, go ahead"],
      ["dismiss:no", "no"],
    ]) {
      const denied = agent.call(shell("echo once >> log"));
      await answer(`${(await sees(1)).numbers}=${reply}`);
      expect(await denied).toMatch(new RegExp(`did not allow.*${told}`, "s"));
    }
    expect(box.read("log")).toBe("once\n");

    const written = agent.call(write(box.path("new.txt"), "plain\u202etext\n"));
    const { numbers, text } = await sees(1);
    expect(text).toContain("+plain⟨U+202E⟩text");
    await answer(`${numbers}=A`);
    await written;
    expect(box.read("new.txt")).toBe("plain\u202etext\n");
  });

  test("AskUserQuestion gets all of its answers, or a denial if one is dismissed", async () => {
    const { clients, sees, answer } = await personWithClients();
    const { agent } = await clients.interactive("claude");
    const options = (...labels) => labels.map((label) => ({ label, description: `All about ${label}` }));
    const questions = [
      { question: "Which store?", header: "Store", multiSelect: false, options: options("Redis", "Disk") },
      {
        question: "Which tests?",
        header: "Tests",
        multiSelect: true,
        options: options("Unit", "Load", "Smoke"),
      },
      { question: "What name?", header: "Name", multiSelect: false, options: options("cache", "memo") },
    ];
    const asked = agent.call({ name: "AskUserQuestion", input: { questions } });
    expect((await sees(3)).text).toContain("Disk: All about Disk");
    await answer("1=B:keep it small", "2=A,C", "3=:stash");
    expect(await asked).toMatch(/Which store\?"="Disk".*keep it small.*"Unit, Smoke".*"stash"/s);

    const dismissed = agent.call({ name: "AskUserQuestion", input: { questions } });
    await answer(`${(await sees(3)).numbers[1]}=dismiss:decide yourself`);
    expect(await dismissed).toContain("decide yourself");
    await sees(0);
  });

  test("a plan stays a plan until it is approved", async () => {
    const { box, clients, sees, answer } = await personWithClients();
    const { agent, screen } = await clients.interactive("claude", "--permission-mode", "plan");
    const [planFile] = (await agent.request()).body.match(/\/[^\s"]*\/plans\/[\w-]+\.md/);
    await agent.call(write(planFile, "# Cache\n\n1. Add the **table**\n"));
    const rejected = agent.call({ name: "ExitPlanMode", input: {} });
    expect((await sees(1)).text).toMatch(/Approve this plan.*Add the .*table/s);
    await answer("1=B:add a rollback");
    expect(await rejected).toContain("add a rollback");
    await screen.shows(/plan mode on/);

    const approved = agent.call({ name: "ExitPlanMode", input: {} });
    await answer(`${(await sees(1)).numbers}=A`);
    expect(await approved).toMatch(/approved your plan/);
    expect(await screen.text()).not.toMatch(/plan mode on/);
    expect(existsSync(box.path("data"))).toBe(false);
  });

  test("one that is answered at the keyboard, cancelled or killed leaves, and a late answer is told so", async () => {
    const { box, clients, sees } = await personWithClients();
    const { agent, screen, pid } = await clients.interactive("claude");
    const prompted = async (command) => {
      await agent.reply([shell(command)]);
      await screen.shows(DIALOG);
      return (await sees(1)).numbers[0];
    };
    const answerLate = async (number) => {
      const late = await box.run("watchbill", ["answer", `${number}=A`]);
      expect(late.exitCode).not.toBe(0);
      expect(late.stdout + late.stderr).toMatch(/no longer waits|withdrawn/i);
    };

    // It is gone while the command still runs.
    const first = await prompted("touch started; until test -e finish; do sleep 0.1; done");
    await screen.closeDialog(DIALOG, "Enter");
    await sees(0);
    await until(() => existsSync(box.path("started")));
    box.write({ finish: "" });

    const second = await prompted("touch cancelled");
    await answerLate(first);
    await screen.closeDialog(DIALOG, "Escape");
    await sees(0);
    await answerLate(second);

    await screen.submit("Try again");
    const third = await prompted("touch killed");
    process.kill(pid, "SIGKILL");
    await sees(0);
    await answerLate(third);
    expect(["cancelled", "killed"].filter((name) => existsSync(box.path(name)))).toEqual([]);
  });

  test("two identical prompts at once are two questions", async () => {
    const { box, clients, sees, answer } = await personWithClients();
    box.write({ "note.txt": "a private note" }, box.home);
    const { agent } = await clients.interactive("claude");
    const read = { name: "Read", input: { file_path: join(box.home, "note.txt") } };
    const both = agent.call(read, read);
    await sees(2);
    await answer("1=A");
    await until(
      async () => (await box.run("sh", ["-c", `ls ${box.fleet}/hooks/*/calls`])).lines.length === 1,
    );
    await answer("2=B:once is enough");
    expect((await both).match(/a private note|once is enough/g).sort()).toEqual([
      "a private note",
      "once is enough",
    ]);
  });

  test("an agent can neither approve its own prompt nor read its command", async () => {
    const { box, clients, sees } = await personWithClients();
    box.write({
      "approve.sh": `exec >tried 2>&1
until watchbill | grep -q "Allow Bash"; do sleep 0.2; done
watchbill --json
watchbill answer 1=A
unset CLAUDE_CODE_SESSION_ID
watchbill >/dev/null
watchbill answer 1=A
echo finished`,
    });
    const { agent } = await clients.interactive("claude", "--allowedTools", "Bash(sh approve.sh)");
    await agent.call({ name: "Bash", input: { command: "sh approve.sh", run_in_background: true } });
    await agent.reply([shell("touch s3cret")]);
    const tried = await until(
      () => existsSync(box.path("tried")) && /^.*finished/s.exec(box.read("tried"))?.[0],
    );
    expect(tried.match(/only a person/g).length).toBeGreaterThanOrEqual(2);
    expect(tried).not.toContain("s3cret");
    await sees(1);
    expect(existsSync(box.path("s3cret"))).toBe(false);
  });

  test("a prompt of Codex's leaves when its turn is interrupted or its session killed", async () => {
    const { box, clients, sees } = await personWithClients("--unattended");
    const { agent, screen, pid } = await clients.interactive("codex", "--no-daemon");
    await agent.reply([escalated(`touch ${box.home}/outside`)]);
    await sees(1);
    await screen.press("Escape");
    await sees(0);
    await screen.submit("Try again");
    await agent.reply([escalated(`touch ${box.home}/outside`)]);
    await sees(1);
    process.kill(-pid, "SIGKILL");
    await sees(0);
  });

  test("by default, claude -p is denied at once and Codex shows its own dialog", async () => {
    const { box, clients, waiting } = await personWithClients();
    const { agent } = await clients.headless("claude");
    await agent.call(shell("touch denied"));
    expect(existsSync(box.path("denied"))).toBe(false);
    const codex = await clients.interactive("codex");
    await codex.agent.reply([escalated(`touch ${box.home}/outside`)]);
    await codex.screen.shows(/Would you like to run/);
    expect(await waiting()).toEqual([]);
  });

  test.each([true, false])(
    "by default, a subagent keeps its dialog (in the background: %s)",
    async (inBackground) => {
      const { box, clients, sees, answer } = await personWithClients();
      if (!inBackground) clients.env.CLAUDE_CODE_DISABLE_BACKGROUND_TASKS = "1";
      const { agent, screen } = await clients.interactive("claude");
      const subagent = clients.model.converse();
      await agent.reply([delegate(subagent, inBackground)]);
      await subagent.reply([shell("touch helped")]);
      await screen.shows(DIALOG);
      await sees(inBackground ? 0 : 1);
      await (inBackground ? screen.closeDialog(DIALOG, "Enter") : answer("1=A"));
      await until(() => existsSync(box.path("helped")));
    },
  );

  test("with --unattended, Codex, claude -p and a background subagent wait for the person", async () => {
    const { box, clients, sees, answer } = await personWithClients("--unattended");
    const subagent = clients.model.converse();
    const main = await clients.interactive("claude");
    await main.agent.call(delegate(subagent, true));
    const agents = [
      [(await clients.interactive("codex")).agent, escalated],
      [(await clients.headless("claude")).agent, shell],
      [subagent, shell],
    ];
    for (const [index, [agent, run]] of agents.entries()) {
      const file = join(box.home, `outside-${index}`);
      const denied = agent.call(run(`touch ${file}`));
      await answer(`${(await sees(1)).numbers}=B:not there`);
      expect(await denied).toContain("not there");
      expect(existsSync(file)).toBe(false);

      const allowed = agent.call(run(`touch ${file}`));
      await answer(`${(await sees(1)).numbers}=A`);
      await allowed;
      expect(existsSync(file)).toBe(true);
    }
  });
});
