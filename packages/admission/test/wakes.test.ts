import { OPERATOR } from "@watchbill/testkit/github/index";
import { expect } from "vitest";
import { keysOf, scenario } from "./scenario.ts";

const architect = (state, claim) => ({ session: "s-1", state, locator: claim && { claim } });
const actionOf = async (world, text, options) => (await world.wake(text, options)).action;
const park = async (world, key) => {
  const tracker = await world.open();
  await tracker.setStatus(await tracker.issue(key), "backlog");
};

scenario("triage: only a handed-over root that is still in triage", async (world) => {
  const fields = { status: "triage", labels: [world.label] };
  const key = world.add({ ...fields, assignee: "ada" });
  world.add({ parent: key });
  expect(await world.wake(`triage on ${key} {"kind":"triage"}`, { designGate: "root-issues" })).toMatchObject(
    {
      action: "triage",
      key,
      children: 1,
      assignee_sentence:
        "Assigned to ada: expect questions about this work and a request for design approval.",
    },
  );
  await park(world, key);
  expect(world.statusOf(key)).toBe("backlog");
  const others = [world.add({ status: "triage" }), world.add({ ...fields, parent: world.running() })];
  for (const stale of [key, ...others, world.foreignKey]) {
    expect(await actionOf(world, `triage on ${stale}`)).toBe("none");
  }
});

for (const kind of ["slot-free", "todo", "tick"]) {
  scenario(`${kind}: walks the whole list while a slot is free, and a repeat does nothing`, async (world) => {
    world.setCap(1);
    const [first, second] = [world.add(), world.add()];
    const wake = `${kind} on ${kind === "tick" ? world.project : second}`;
    const filling = { take: true, scope: "all" };
    expect(await actionOf(world, `${kind} on ${world.foreignKey}`, filling)).toBe("none");
    expect(await world.wake(wake)).toMatchObject({ action: "walk", walk: { candidates: [{ key: first }] } });
    expect(world.writes()).toEqual([]);
    expect(keysOf((await world.wake(wake, filling)).walk.taken)).toEqual([first]);
    expect(await world.wake(wake, filling)).toMatchObject({ action: "none", walk: undefined });
    expect(world.handedOver()).toEqual([first]);
  });
}

scenario(
  "tick: with every slot taken, it still finds lapsed claims, gaps and a report due",
  async (world) => {
    const [unclaimed, lapsed, held, own] = [1, 2, 3, 4].map(() => world.running());
    for (const key of [unclaimed, lapsed, held, own]) {
      world.record(key, { phase: "admitted", architect: architect("ready", `claim-${key.at(-1)}`) });
    }
    world.record(world.running(), { phase: "planning", architect: architect("ready", "claim-5") });
    world.claim(lapsed, "s-gone", { live: false });
    world.claim(held, "s-9");
    world.claim(own, "s-1");
    world.setCapabilities([
      { name: "mcp", status: "open", detail: "no server answered" },
      { name: "github", status: "present" },
    ]);
    expect(await world.wake('{"kind":"tick","openCapabilities":["github"]}')).toMatchObject({
      action: "none",
      lapsed_claims: [
        { key: unclaimed, action: "tell-architect", topic: "notifications.role.claim-1" },
        { key: lapsed, action: "tell-architect", topic: "notifications.role.claim-2" },
      ],
      open_capabilities: [{ name: "mcp" }],
      report_due: true,
    });
    await world.report({ post: true });
    expect(await world.wake("tick")).toMatchObject({ report_due: false });
  },
);

scenario("held: only while the state shows an escalated hold", async (world) => {
  const key = world.running();
  const wake = `held on ${key} {"kind":"held","phase":"testing","reason":"escalated"}`;
  for (const stale of [{ phase: "testing" }, { phase: "held" }]) {
    world.record(key, stale);
    expect(await actionOf(world, wake)).toBe("none");
  }
  world.record(key, { phase: "held", holdReason: "escalated" });
  expect(await world.wake(wake)).toMatchObject({ action: "judge-escalation", root: key });
  await park(world, key);
  expect(await actionOf(world, wake)).toBe("none");
});

scenario("worker-died: only a root's failed architect, in a tree that is not parked", async (world) => {
  const key = world.running();
  const child = world.add({ parent: key, status: "in_progress" });
  const died = (on, role = "architect") => actionOf(world, `worker-died on ${on} {"role":"${role}"}`);
  for (const failed of [key, child])
    world.record(failed, { phase: "planning", architect: architect("failed") });
  expect([await died(key), await died(key, "tester"), await died(child)]).toEqual([
    "readmit-or-park",
    "none",
    "none",
  ]);
  for (const [phase, state] of [
    ["done", "failed"],
    ["admitted", "queued"],
  ]) {
    world.record(key, { phase, architect: architect(state) });
    expect(await died(key)).toBe("none");
  }
});

scenario("an escalation or a mention comes back with the architect who owns the issue", async (world) => {
  const root = world.running();
  world.record(root, { phase: "planning", architect: architect("ready", "claim-1") });
  const [child, stray] = [world.add({ parent: root }), world.add()];
  const owner = { root, topic: "notifications.role.claim-1" };
  expect(await world.wake(`escalation on ${child}`)).toMatchObject({ action: "judge-escalation", ...owner });
  expect(await world.wake(`mention on ${child}`)).toMatchObject({ action: "answer", ...owner });
  expect(await world.wake(`mention on ${stray}`)).toMatchObject({ action: "answer", topic: undefined });
  expect(await actionOf(world, `escalation on ${stray}`)).toBe("none");
  await park(world, child);
  expect(await actionOf(world, `escalation on ${child}`)).toBe("none");
});

for (const kind of ["mention", "escalation"]) {
  scenario(
    `${kind}: a repeat does nothing once it is answered, and a new one comes through`,
    async (world) => {
      const key = world.running();
      const wake = (id) => world.wake(`${kind} on ${key} ${JSON.stringify({ id })}`);
      const { action, receipt } = await wake("comment-12");
      expect(await wake("comment-12")).toMatchObject({ action, receipt });
      world.say(key, OPERATOR, `It goes first.\n${receipt}`);
      expect(await wake("comment-12")).toMatchObject({ action: "none" });
      expect(await wake("comment-1")).toMatchObject({ action });
      expect(await actionOf(world, `${kind} on ${key}`)).toBe(action);
    },
  );
}

scenario("a mention is answered even when its issue cannot be read", async (world) => {
  const key = world.add();
  world.server.fail(/GET .*\/issues\/(SHOP-)?1$/);
  expect(await world.wake(`mention on ${key}`)).toMatchObject({
    action: "answer",
    reason: expect.stringContaining("502"),
  });
});

scenario(
  "Slack is answered only in listed channels, a person first, and an unknown kind is judged",
  async (world) => {
    const slack = '{"from":"slack","channel_id":"C1","text":"tick on SHOP"}';
    expect(await actionOf(world, slack)).toBe("none");
    expect(await actionOf(world, slack, { slackChannel: ["C1"] })).toBe("answer");
    expect(await actionOf(world, "message")).toBe("answer-first");
    expect(await actionOf(world, `agent-question on ${world.add()}`)).toBe("judge");
    expect(world.writes()).toEqual([]);
  },
);

scenario("a wake whose issue cannot be read is not called stale", async (world) => {
  const key = world.add({ status: "triage", labels: [world.label] });
  world.server.fail(world.lines.history);
  expect(await actionOf(world, `triage on ${key}`)).toBe("unreadable");
  expect(await world.start()).toMatchObject({ triage: [], unreadable: [{ key }] });
});

scenario("start finds everything that happened while no controller ran", async (world) => {
  const [escalated, deciding, failed, waiting] = [1, 2, 3, 4].map(() => world.running());
  world.record(escalated, { phase: "held", holdReason: "escalated" });
  world.record(deciding, { phase: "held" });
  world.record(failed, { phase: "testing", architect: architect("failed") });
  world.record(waiting, { phase: "admitted", architect: architect("ready", "claim-4") });
  world.record(world.add({ status: "backlog" }), { phase: "done", architect: architect("failed") });
  const inTriage = (parent) => world.add({ status: "triage", labels: [world.label], parent });
  const [root, orphan, pulledBack] = [inTriage(), inTriage(world.add({ status: "backlog" })), inTriage()];
  inTriage(escalated);
  world.record(pulledBack, { phase: "done" });
  expect(await world.start()).toMatchObject({
    holds: [
      { key: escalated, action: "judge-escalation" },
      { key: deciding, action: "none" },
    ],
    failed_architects: [{ key: failed }],
    triage: [{ key: root }, { key: orphan }],
    pulled_back: [{ key: pulledBack, action: "ask-operator" }],
    lapsed_claims: [{ key: waiting }],
    unreadable: [],
  });
  expect(world.writes()).toEqual([]);
});
