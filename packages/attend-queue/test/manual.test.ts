import { readFileSync } from "node:fs";
import { join } from "node:path";
import { needs, REPOSITORY } from "@watchbill/testkit";
import { StandIn } from "@watchbill/testkit/github/index";
import { expect, test } from "vitest";
import { addEscalated, HUMAN, openLeases, READY, SCOPED, throughGh } from "./fixture.ts";

needs("gh", "the manual", () => {
  test("its commands work in the order given, starting without a binding", async () => {
    const page = readFileSync(join(REPOSITORY, "docs/tools/attend-queue.md"), "utf8");
    const script = Array.from(page.matchAll(/^```sh\n(.*?)^```/gms), ([, commands]) => commands).join("");
    const { box, hub } = await throughGh({}, new StandIn());
    const answered = hub.addIssue({ number: 42, labels: ["bug"] });
    const declined = addEscalated(hub, { kind: "ratify-c3" });
    const [triaged, asking, claimed] = [hub.addIssue(), hub.addIssue(), hub.addIssue()];
    expect(await box.run("sh", ["-ec", script])).toMatchObject({ exitCode: 0, stderr: "" });
    expect([answered, declined, triaged, asking].map(({ labels }) => labels)).toEqual([
      ["bug", SCOPED, READY],
      [HUMAN, SCOPED],
      ["work-class: mechanical", "bug", READY],
      [HUMAN],
    ]);
    expect([claimed.comments.length, claimed.assignees, openLeases(claimed)]).toEqual([1, [], []]);
  });
});
