import { sandbox, until } from "@watchbill/testkit";
import { Clients, TOOLS } from "@watchbill/testkit/clients";
import { expect } from "vitest";

export const PUSH = { question: "OK to push?", options: ["Push now", "Hold back"], timeout_seconds: 100 };

/** Someone with a repository and both clients, who has run `watchbill setup`. */
export async function personWithClients(...flags) {
  const box = sandbox();
  box.repository({ "README.md": "A shop\n" });
  const clients = await Clients.install(box);
  expect(await box.run("watchbill", ["setup", "--yes", ...flags])).toMatchObject({ exitCode: 0, stderr: "" });
  return { box, clients, ...answering(box) };
}

function answering(box) {
  const waiting = async () => (await box.run("watchbill", ["--json"])).json.live;
  return {
    waiting,
    /** Waits until just this many questions are listed, and gives their numbers and the brief's text. */
    async sees(count) {
      const items = await until(async () => {
        const listed = await waiting();
        return listed.length === count && listed;
      });
      return { numbers: items.map(({ number }) => number), text: (await box.run("watchbill")).stdout };
    },
    async answer(...answers) {
      const answered = await box.run("watchbill", ["answer", ...answers]);
      expect(answered.exitCode, answered.stdout + answered.stderr).toBe(0);
    },
  };
}

/** An interactive Claude Code can make its first request before its servers have connected. */
export async function untilToolsAreListed(agent) {
  while (!(await agent.request()).body.includes("__ask_human")) {
    await agent.call({ name: "Bash", input: { command: "echo ready" } });
  }
}

/** From a fresh install, with the default fleet root: set up, and answer an agent in each client. */
export async function expectFirstAnswers(box) {
  delete box.env.CLAUDE_FLEET_ROOT;
  const clients = await Clients.install(box);
  const { sees, answer } = answering(box);
  expect(await box.run("watchbill", ["setup", "--yes"])).toMatchObject({ exitCode: 0 });
  for (const client of ["claude", "codex"]) {
    const { agent } = await clients.headless(client);
    const reply = agent.call(TOOLS[client].mcp("ask_human", PUSH));
    await answer(`${(await sees(1)).numbers}=B`);
    expect(await reply).toContain("B: Hold back");
  }
  expect(await box.run("watchbill", ["doctor"])).toMatchObject({ exitCode: 0 });
}
