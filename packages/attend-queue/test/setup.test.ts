import { needs } from "@watchbill/testkit";
import { StandIn } from "@watchbill/testkit/github/index";
import { expect, test } from "vitest";
import { CLASSES, ID, throughGh } from "./fixture.ts";

const BINDING = ".work-item-tracker.json";
const binding = (config, provider = "github") => ({ schema_version: "1.2", provider, config });

needs("gh", "setup and the binding", () => {
  test("labels are created only when asked, and only those that are missing", async () => {
    const { box, hub, run } = await throughGh({}, new StandIn());
    hub.labels.push("Needs-Triage");
    await run(["setup", "--human-label", "ask"]);
    expect(hub.requests).toEqual([]);
    await run(["setup", "--create-labels"]);
    expect(hub.labels).toEqual(["Needs-Triage", "ask", "agent-ready", "status:needs-info", ...CLASSES]);
    expect(box.readJson(BINDING)).toEqual({
      schema_version: "1.0",
      provider: "github",
      config: {
        lease_ttl_hours: 24,
        role_labels: { "human-gated": "ask", "autonomous-eligible": "agent-ready" },
      },
    });
  });

  test("keys that it does not know survive", async () => {
    const stored = {
      ...binding({ lease_ttl_hours: 8, role_labels: { "recurring-maintenance": "chore" } }),
      docs: "x",
    };
    const { box, run } = await throughGh({ [BINDING]: stored });
    await run(["setup", "--autonomous-label", "go"]);
    expect(box.readJson(BINDING)).toMatchObject(stored);
  });

  test("the local file sets the lease's term", async () => {
    const { hub, run } = await throughGh({
      [BINDING]: binding({ lease_ttl_hours: 8 }),
      ".work-item-tracker.local.json": { config: { lease_ttl_hours: 2 } },
    });
    hub.addIssue();
    expect((await run(["claim", ID])).json).toMatchObject({ ttl_hours: 2, session_id: null });
  });

  test.each([
    [["claim", ID]],
    [["renew-lease", ID, "--lease-comment-id", 1]],
    [["release", ID, "--lease-comment-id", 1]],
    [["reclaim", ID]],
    [["reclaim", "--all"]],
  ])("without a binding, %j exits 3 and points to setup", async (args) => {
    const { hub, run } = await throughGh();
    expect(await run(args)).toMatchObject({
      exitCode: 3,
      stdout: "",
      stderr: expect.stringContaining("attend-queue setup"),
    });
    expect(hub.requests).toEqual([]);
  });

  test.each([
    ["view", "{", 3, /not valid JSON/],
    ["setup", "{", 3, /not valid JSON/],
    ["view", binding({}), 3, /lease_ttl_hours/],
    ["view", binding({ lease_ttl_hours: 1, role_labels: { "human-gated": "agent-ready" } }), 3, /both roles/],
    ["view", binding({ lease_ttl_hours: 1 }, "jira"), 6, /only github/],
  ])("%s refuses the binding %j", async (verb, stored, exitCode, message) => {
    const { box, hub, run } = await throughGh({ [BINDING]: stored });
    const before = box.read(BINDING);
    expect(await run([verb])).toMatchObject({ exitCode, stderr: expect.stringMatching(message) });
    expect([box.read(BINDING), hub.requests]).toEqual([before, []]);
  });
});
