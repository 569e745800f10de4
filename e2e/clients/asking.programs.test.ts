import { existsSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY, sandbox, until } from "@watchbill/testkit";
import { Clients, needsClients, TOOLS } from "@watchbill/testkit/clients";
import { describe, expect, test } from "vitest";
import { expectFirstAnswers, PUSH, personWithClients, untilToolsAreListed } from "./person.ts";

needsClients("after setup, a real agent asks", () => {
  describe.each(["claude", "codex"])("%s", (client) => {
    const { mcp, shell } = TOOLS[client];

    test("two sessions in one checkout ask the same words, and each gets its own answer", async () => {
      const { clients, sees, answer } = await personWithClients();
      const first = await clients.interactive(client);
      if (client === "claude") await untilToolsAreListed(first.agent);
      const second = await clients.headless(client);
      expect((await second.agent.request()).body).toContain("ask_human");
      const replies = [];
      for (const { agent } of [first, second]) {
        replies.push(agent.call(mcp("ask_human", PUSH)));
        await sees(replies.length);
      }
      await answer("1=A", "2=B:not today");
      expect(await replies[0]).toContain('"resolution":"A: Push now"');
      expect(await replies[1]).toMatch(/B: Hold back.*not today/);
      await second.agent.reply("Done");
      expect((await second.child.finished).exitCode).toBe(0);
    });

    test("its shell can ask, wait and withdraw, and can neither rule nor run anything else by them", async () => {
      const { box, clients, sees, answer } = await personWithClients();
      const { agent } = await clients.headless(client);
      const asked = agent.call(shell('watchbill ask "OK to push?" --option Yes --option "Hold back" --wait'));
      await sees(1);
      await answer("1=B");
      expect(await asked).toContain("B: Hold back");

      const [id] = (await agent.call(shell("watchbill ask 'Drop it?' --option Drop"))).match(/esc-ask-\d+/);
      expect(await agent.call(shell(`watchbill wait ${id} --timeout 0`))).toContain("no answer yet");
      await sees(1);
      const outside = join(box.home, "outside");
      const wait = `watchbill wait ${id} --timeout 0`;
      for (const command of [
        "watchbill answer 2=A",
        `${wait}; watchbill answer 2=A`,
        `${wait} || touch ${outside}`,
        `${wait} "$(touch ${outside})"`,
        `${wait} > ${outside}`,
        `${wait}\ntouch ${outside}`,
      ]) {
        await agent.call(shell(command));
        expect(existsSync(outside), command).toBe(false);
      }
      await sees(1);
      await agent.call(shell(`watchbill withdraw ${id}`));
      await sees(0);
    });
  });

  test("after /clear, Claude Code's server asks for the new session", async () => {
    const { clients, sees } = await personWithClients();
    const { agent, screen } = await clients.interactive("claude");
    const ask = TOOLS.claude.mcp("ask_human", { ...PUSH, timeout_seconds: 0 });
    await untilToolsAreListed(agent);
    await agent.call(ask);
    await agent.reply("I have asked.");
    await screen.shows(/I have asked/);
    await screen.submit("/clear");
    await until(async () => !(await screen.text()).includes("I have asked"));
    const next = clients.model.converse();
    await screen.submit(next.prompt);
    expect(await next.call(ask)).toContain("esc-ask-2");
    await sees(2);
  });

  test.each(["CODEX_HOME", "a link"])(
    "Codex's shell asks when %s leads to a folder with a space",
    async (route) => {
      const box = sandbox();
      box.repository();
      const clients = await Clients.install(box);
      const [usual, moved] = [join(box.home, ".codex"), join(box.home, "my codex")];
      renameSync(usual, moved);
      if (route === "a link") symlinkSync(moved, usual);
      else for (const { env } of [box, clients]) env.CODEX_HOME = moved;
      await box.run("watchbill", ["setup", "--yes"]);
      const { agent } = await clients.headless("codex");
      expect(await agent.call(TOOLS.codex.shell("watchbill ask 'There?'"))).toContain("esc-ask-1");
    },
  );

  test("from a packed tarball, with the default fleet root, in both clients", async () => {
    const box = sandbox();
    box.repository({ "README.md": "A shop\n" });
    const [tarball] = (
      await box.run("npm", ["pack", "--silent", "--ignore-scripts", REPOSITORY])
    ).lines.slice(-1);
    const prefix = join(box.root, "prefix");
    box.env.PATH = `${prefix}/bin:${box.env.PATH.replace(/^[^:]*:/, "")}`;
    await box.run("npm", ["install", "--global", "--offline", "--prefix", prefix, `./${tarball}`]);
    await expectFirstAnswers(box);
  });

  test("the plugin from the marketplace is small and can ask, and setup takes its place", async () => {
    const box = sandbox();
    const clients = await Clients.install(box);
    const plugin = async (...args) => (await clients.start("claude", ["plugin", ...args]).finished).stdout;
    await plugin("marketplace", "add", REPOSITORY);
    await plugin("install", "watchbill@watchbill");
    expect(
      Number.parseInt((await box.run("du", ["-sk", join(box.home, ".claude/plugins")])).stdout, 10),
    ).toBeLessThan(1000);
    Object.assign(clients.env, { PATH: box.env.PATH, CLAUDE_FLEET_ROOT: box.fleet });
    const { agent } = await clients.headless("claude");
    expect((await agent.request()).body).toContain("watchbill:ask-human");
    expect(
      await agent.call(TOOLS.claude.mcp("ask_human", { question: "There?", timeout_seconds: 0 })),
    ).toContain("esc-ask-1");

    await box.run("watchbill", ["setup", "--yes"]);
    expect(await plugin("details", "watchbill")).toMatch(/watchbill@skills-dir.*ask-human/s);
  });
});
