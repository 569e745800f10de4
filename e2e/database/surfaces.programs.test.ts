import { existsSync, readdirSync } from "node:fs";
import { until } from "@watchbill/testkit";
import { needsPostgres } from "@watchbill/testkit/test-postgres";
import { expect, test } from "vitest";
import { overStdio } from "../../packages/escalation-queue/test/mcp-clients.ts";
import { HTTPS, host, inSession, QUEUE } from "./helpers.ts";

const CLEANLY = { exitCode: 0, stderr: expect.not.stringMatching(/WARNING|error/) };

async function twoHosts(newDatabase) {
  const db = await newDatabase();
  const agent = host(db.url("agent"));
  const event = (fields = {}) => JSON.stringify({ session_id: "s", cwd: agent.box.project, ...fields });
  return { db, agent, event, person: host(db.url("person"), HTTPS) };
}

async function openDocket({ start }) {
  const [link] = await start("watchbill docket --port 0").printed(/http:\S+\//);
  const headers = { Origin: new URL(link).origin, "Content-Type": "application/json" };
  return async function answerNext(label) {
    let seen = { revision: "", sitting: { questions: [] } };
    while (seen.sitting.questions.length === 0)
      seen = await (await fetch(`${link}sitting?after=${seen.revision}`)).json();
    const [{ key, number, shown }] = seen.sitting.questions;
    const body = JSON.stringify({ key, number, shown, choice: { kind: "option", label }, text: "" });
    return (await fetch(`${link}answer`, { method: "POST", headers, body })).json();
  };
}

needsPostgres("every surface on a database", (newDatabase) => {
  test("a question over MCP is pushed once, and answered on another host's docket", async () => {
    const { agent, person } = await twoHosts(newDatabase);
    agent.box.write(
      { "watchbill.json": { notify_command: `cat >>${agent.box.path("pushed")}` } },
      agent.box.fleet,
    );
    const [{ call }, answerNext] = await Promise.all([overStdio(agent.box), openDocket(person)]);
    const { id } = await call("ask_human", { question: "Push?", options: ["Yes", "No"] });
    await until(() => existsSync(agent.box.path("pushed")) && agent.box.read("pushed"));
    expect((await call("resolve_issue", { escalation_id: id, resolution: "Yes" })).code).toBe(
      "not_permitted",
    );
    const waiting = call("wait_for_answer", { escalation_id: id });
    expect((await answerNext("B")).applied).toBe(true);
    expect((await waiting).choices).toEqual([{ label: "B", text: "No" }]);
    expect(agent.box.readJson("pushed")).toMatchObject({ question: "Push?" });
  });

  test("a permission prompt is allowed from another host", async () => {
    const { agent, person, event } = await twoHosts(newDatabase);
    const input = event({ tool_name: "Bash", tool_input: { command: "make deploy" } });
    const hook = agent.run("watchbill hook permission", [], { input, env: { WATCHBILL_UNATTENDED: "1" } });
    expect((await (await openDocket(person))("A")).applied).toBe(true);
    expect(await hook).toMatchObject({
      ...CLEANLY,
      json: { hookSpecificOutput: { decision: { behavior: "allow" } } },
    });
  });

  test("a session that ends and resumes is given its answer once, and its host can read a brief", async () => {
    const { agent, person, event } = await twoHosts(newDatabase);
    await agent.run("watchbill ask Push?", [], inSession("s"));
    expect(await agent.run("prepare-sitting brief")).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining("Push?"),
    });
    expect(await agent.run("watchbill hook end", [], { input: event() })).toMatchObject(CLEANLY);
    await person.run("prepare-sitting brief");
    expect(await agent.run("watchbill answer 1=:Mine")).toMatchObject({ exitCode: 1 });
    expect(await person.run("watchbill answer 1=:Tomorrow")).toMatchObject(CLEANLY);
    const resume = () => agent.run("watchbill hook start", [], { input: event() });
    expect(await resume()).toMatchObject({ ...CLEANLY, stdout: expect.stringContaining("Tomorrow") });
    expect((await resume()).stdout).not.toContain("Tomorrow");
  });

  test("a watcher's single-purpose verbs work under lease-run, and write no file", async () => {
    const { agent, person } = await twoHosts(newDatabase);
    const watcher = person.start(
      "lease-cli lease-run --name watcher-shop watcher-rearm --lease watcher-shop --timeout 100",
    );
    await watcher.printed(/ARMED/);
    const report =
      "escalation-queue file --task-id 7 --agent-role coder --category infra_issue --severity blocking --summary Down";
    for (const _ of [1, 2]) expect(await agent.run(report)).toMatchObject(CLEANLY);
    expect((await watcher.finished).json.id).toBe("esc-7-1");
    for (const command of [
      "escalation-queue stamp esc-7-1 --triage-note Seen",
      "decision-registry park esc-7-1",
      `escalation-queue list --queue-dir ${QUEUE}`,
      "prepare-sitting return-brief",
      "queue-audit forgotten",
      "queue-audit member-chain",
      "escalation-queue resolve esc-7-1 --resolution Restarted",
      `decision-registry reap-decisions --project shop --escalations-dir ${QUEUE}`,
      "escalation-queue prune --apply",
      "lease-cli lease-reap",
    ]) {
      expect(await person.run(`lease-cli lease-run --name watcher-shop ${command}`), command).toMatchObject(
        CLEANLY,
      );
    }
    expect((await person.run("decision-registry list-decisions --all")).stdout).toContain("answered");
    expect(
      readdirSync(person.box.fleet).filter((name) => /queues|decisions|leases|tables/.test(name)),
    ).toEqual([]);
  });
});
