import { readdirSync, readFileSync } from "node:fs";
import { until } from "@watchbill/testkit";
import { needsClients, TOOLS } from "@watchbill/testkit/clients";
import { expect, test } from "vitest";
import { personWithClients } from "./person.ts";

const ASK = "watchbill ask 'OK to push?' --option 'Push now' --option 'Hold back'";

function wakersIn(box) {
  return readdirSync("/proc").filter((pid) => {
    try {
      const [command, environment] = ["cmdline", "environ"].map((file) =>
        readFileSync(`/proc/${pid}/${file}`, "utf8"),
      );
      return command.includes("bin.cjs\0hook\0wake") && environment.includes(`HOME=${box.home}\0`);
    } catch {
      return false;
    }
  });
}

const wakerFile = (box) =>
  box.run("sh", ["-c", `cat ${box.fleet}/hooks/*/waker.json`]).then(({ stdout }) => stdout);

needsClients("an idle session", () => {
  test.each(["claude", "codex"])("%s is woken once, and fetches the answer itself", async (client) => {
    const { box, clients, sees, answer } = await personWithClients();
    const { shell } = TOOLS[client];
    const { agent, screen } = await clients.interactive(client);
    await agent.call(shell(ASK));
    await agent.reply("I have asked.");
    const first = await until(() => wakerFile(box));

    await screen.submit("Anything new?");
    await agent.reply("Not yet.");
    await until(async () => (await wakerFile(box)) !== first && wakersIn(box).length === 1);

    await sees(1);
    await answer("1=B");
    const { news } = await agent.request();
    expect(news).toContain("An answer is ready for esc-ask-1");
    expect(news).not.toContain("Hold back");
    expect(await agent.call(shell("watchbill wait esc-ask-1"))).toContain("B: Hold back");
    await agent.reply("Holding back.");
    await until(async () => (await wakerFile(box)) === "" && wakersIn(box).length === 0);
    expect(agent.unanswered).toEqual([]);
  });

  test("a resumed Claude Code is woken before it has had a turn", async () => {
    const { box, clients, sees, answer } = await personWithClients();
    const session = crypto.randomUUID();
    const { agent, child } = await clients.headless("claude", "--session-id", session);
    await agent.call(TOOLS.claude.shell(ASK));
    await agent.reply("I have asked.");
    await child.finished;
    await clients.open("claude", "--resume", session);
    await until(() => wakerFile(box));
    await sees(1);
    await answer("1=A");
    expect((await agent.request()).news).toContain("An answer is ready");
  });

  test("Codex is woken too when a command that it left waiting collects the answer", async () => {
    const { box, clients, sees, answer } = await personWithClients();
    const { agent } = await clients.interactive("codex");
    await agent.reply([{ name: "exec_command", input: { cmd: `${ASK} --wait`, yield_time_ms: 250 } }]);
    await sees(1);
    await agent.reply("I have asked.");
    await until(() => wakerFile(box));
    await answer("1=A");
    expect((await agent.request()).news).toContain("An answer is ready");
    expect(await agent.call(TOOLS.codex.shell("watchbill wait esc-ask-1"))).toContain("A: Push now");
  });

  test.each(["claude", "codex"])(
    "a headless %s exits with its question open, and leaves no waker",
    async (client) => {
      const { box, clients, sees } = await personWithClients();
      const { agent, child } = await clients.headless(client);
      await agent.call(TOOLS[client].shell(ASK));
      await agent.reply("I have asked.");
      expect((await child.finished).exitCode).toBe(0);
      await until(() => wakersIn(box).length === 0);
      await sees(1);
    },
  );
});
