// Installing, the tutorial's first step, is in e2e/install.
import { needs, sandbox, until } from "@watchbill/testkit";
import { Clients, needsClients, TOOLS } from "@watchbill/testkit/clients";
import { NtfyServer, tap } from "@watchbill/testkit/ntfy-server";
import { expect, test } from "vitest";
import { untilToolsAreListed } from "../clients/person.ts";
import { fencesOf } from "./pages.ts";

const TUTORIAL = "docs/tutorial.md";

/** What differs from one run to the next in a listed question. */
const steady = (text) => text.replace(/on \w+ \d+\w ago/, "").trim();

async function tapOn(topicUrl, question, label) {
  const button = await until(async () => {
    const events = (await (await fetch(`${topicUrl}/json?poll=1`)).text()).split("\n").filter(Boolean);
    const push = events.map((line) => JSON.parse(line)).find(({ message }) => message?.includes(question));
    return push?.actions.find((action) => action.label === label);
  });
  expect(await tap(button)).toBe(200);
}

needsClients("the tutorial", () => {
  needs(["ntfy", "script"], "with a real ntfy", () => {
    test("takes a newcomer to an agent's question answered from a phone", async () => {
      const box = sandbox();
      const [clients, ntfy] = [await Clients.install(box), await NtfyServer.start()];
      await clients.reach(ntfy.origin);
      const steps = fencesOf(TUTORIAL, "sh").map((step) => step.replaceAll("https://ntfy.sh", ntfy.origin));
      expect(steps.join("")).not.toContain("https:");
      const [setup, doctor, ask, list, answer, collect, notify, askAndWait, startAgent, ...untested] = steps;
      expect(untested).toEqual([]);
      const cwd = box.path(box.home, "practice");
      const run = async (step, options = { cwd }) => {
        const result = await box.run("sh", ["-ec", step], options);
        expect(result.exitCode, `${step}\n${result.stdout}${result.stderr}`).toBe(0);
        return result;
      };

      await run(setup, { input: "y\n" });
      expect((await run(doctor, {})).lines.filter((line) => !line.startsWith("ok"))).toEqual([]);

      await run(ask, {});
      const screen = await run(`NO_COLOR=1 script -qec '${list}' /dev/null | tr -d '\\r'`);
      expect(steady(screen.stdout)).toContain(steady(fencesOf(TUTORIAL, "text")[0]));
      await run(answer);
      expect((await run(collect)).json).toMatchObject({
        choices: [{ label: "B" }],
        note: "keep the CSV format",
      });

      const topicUrl = `${ntfy.origin}/${(await run(notify)).lines.at(-1)}`;
      const waiting = run(askAndWait);
      await tapOn(topicUrl, "Ship on Friday?", "B: Wait");
      expect((await waiting).json.resolution).toBe("B: Wait");

      // The model is scripted, so it needs a prompt of its own.
      const [client] = startAgent.split(" ");
      const { agent } = await clients.interactive(client);
      await untilToolsAreListed(agent);
      const question = { question: "Which file?", options: ["hello.txt", "hello.md"], timeout_seconds: 100 };
      const reply = agent.call(TOOLS[client].mcp("ask_human", question));
      await tapOn(topicUrl, "Which file?", "B: hello.md");
      expect(await reply).toContain('"resolution":"B: hello.md"');
    });
  });
});
