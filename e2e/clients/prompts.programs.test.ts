import { existsSync } from "node:fs";
import { join } from "node:path";
import { until } from "@watchbill/testkit";
import { needsClients, TOOLS } from "@watchbill/testkit/clients";
import { expect, test } from "vitest";
import { personWithClients } from "./person.ts";

const { shell } = TOOLS.claude;
const write = (file_path, content) => ({ name: "Write", input: { file_path, content } });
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
    await screen.shows(/Do you want to proceed/);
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
    expect((await sees(1)).text).toMatch(/Approve this plan.*Add the \*\*table\*\*/s);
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
      await screen.shows(/Do you want to proceed/);
      return (await sees(1)).numbers[0];
    };
    const answerLate = async (number) => {
      const late = await box.run("watchbill", ["answer", `${number}=A`]);
      expect(late.exitCode).not.toBe(0);
      expect(late.stdout + late.stderr).toMatch(/no longer waits|withdrawn/i);
    };

    // It is gone while the command still runs.
    const first = await prompted("touch started; until test -e finish; do sleep 0.1; done");
    await screen.press("Enter");
    await sees(0);
    await until(() => existsSync(box.path("started")));
    box.write({ finish: "" });

    const second = await prompted("touch cancelled");
    await answerLate(first);
    await screen.press("Escape");
    await sees(0);
    await answerLate(second);

    await screen.press("Try again");
    await screen.shows(/Try again/);
    await screen.press("Enter");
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

  test("an agent can neither approve a prompt nor read its command", async () => {
    const { box, clients, sees } = await personWithClients();
    const { agent } = await clients.interactive(
      "claude",
      "--allowedTools",
      "Bash(watchbill:*),Bash(env:*),Agent",
    );
    const stopped = await clients.interactive("claude");
    await stopped.agent.reply([shell("touch s3cret")]);
    await sees(1);
    expect(await agent.call(shell("watchbill --json"))).not.toContain("s3cret");
    expect(await agent.call(shell("watchbill answer 1=A"))).toContain("only a person");
    await sees(1);
    expect(existsSync(box.path("s3cret"))).toBe(false);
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

  test("with --unattended, Codex, claude -p and a background subagent wait for the person", async () => {
    const { box, clients, sees, answer } = await personWithClients("--unattended");
    const subagent = clients.model.converse();
    const main = await clients.interactive("claude");
    const task = {
      description: "Help",
      prompt: subagent.prompt,
      subagent_type: "general-purpose",
      run_in_background: true,
    };
    await main.agent.call({ name: "Agent", input: task });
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
