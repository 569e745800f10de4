import { needs } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { addEscalated, throughGh } from "./fixture.ts";

const APP = { as: "lane[bot]" };

needs("gh", "with an app's token", () => {
  test("a question is asked, listed and answered", async () => {
    const { hub, run } = await throughGh();
    const issue = hub.addIssue({ labels: ["bug"] });
    await run(["escalate", 1, "--body", "Drop v1?"], APP);
    expect((await run(["view"], APP)).json.rows).toMatchObject([
      { kind: "escalated", asked_by: "lane[bot]" },
    ]);
    expect((await run(["answer", 1, "--class", "scoped", "--body", "No."], APP)).json.flipped).toBe(true);
    expect(issue.assignees).toEqual([]);
  });

  test("a private member's lease is seen and respected", async () => {
    const { hub, run } = await throughGh();
    hub.accounts.push({ login: "private", association: "NONE", push: true });
    const issue = addEscalated(hub);
    const now = new Date().toISOString();
    const lease = { holder: "private", acquired_at: now, renewed_at: now, ttl_hours: 1 };
    hub.addComment(issue, `<!-- work-item-lease v1 ${JSON.stringify(lease)} -->`, "private");
    const trust = ["--trust", issue.comments[0].author];
    expect((await run(["view", ...trust], APP)).json.rows).toMatchObject([{ claimed_by: "private" }]);
    expect((await run(["answer", 1, "--class", "scoped", "--body", "No.", ...trust], APP)).exitCode).toBe(7);
  });
});
