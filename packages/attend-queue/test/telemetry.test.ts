import { needs } from "@watchbill/testkit";
import { OUTSIDER } from "@watchbill/testkit/github/index";
import { expect, test } from "vitest";
import { upsertStatus } from "../src/telemetry.ts";
import { newHub, repoOn, throughGh } from "./fixture.ts";

const MARKER = "work-items:attend-queue@desk-1";
const status = (text, marker = MARKER, prefix = "harness") =>
  `<!-- ${prefix}-ops:lane-telemetry marker=${marker} -->\n${text}`;
const NEW = "3 rows handled, 2 answers";

test("the oldest of an instance's comments is edited, and only then are the others retired", async () => {
  const hub = newHub();
  const issue = hub.addIssue();
  const untouched = [status("forged"), status("another", `${MARKER}0`)];
  hub.addComment(issue, untouched[0], OUTSIDER);
  hub.addComment(issue, untouched[1]);
  const { id } = hub.addComment(issue, status("old", MARKER, "claude"));
  const duplicate = hub.addComment(issue, status("twin"));
  hub.fail(/^GET .*issues\/comments/);
  await expect(upsertStatus(repoOn(hub), 1, MARKER, status(NEW))).rejects.toMatchObject({ exitCode: 14 });
  expect(duplicate.body).toBe(status("twin"));
  hub.recover();
  await upsertStatus(repoOn(hub), 1, MARKER, status(NEW));
  expect(issue.comments.map(({ body }) => body)).toEqual([
    ...untouched,
    status(NEW),
    expect.stringContaining(`${id}`),
  ]);
});

test.each([
  [1, 11, 0],
  [2, 12, 0],
  [3, 12, 1],
  [4, 13, 1],
  [5, 14, 1],
])("a failure at request %d exits %d, with %d comments made", async (nth, exitCode, made) => {
  const hub = newHub();
  const issue = hub.addIssue();
  hub.fail(nth);
  await expect(upsertStatus(repoOn(hub), 1, MARKER, status(NEW))).rejects.toMatchObject({ exitCode });
  expect(issue.comments).toHaveLength(made);
});

needs("gh", "telemetry", () => {
  test("creates the lane's issue once, and keeps one comment on it", async () => {
    const { hub, run } = await throughGh({ "status.md": `${status(NEW)}\n`.replaceAll("\n", "\r\n") });
    const command = ["telemetry", "--instance", "desk-1", "--repo", "acme/shop"];
    expect((await run([...command, "--body", "Nothing handled so far"])).json.created).toBe(true);
    expect((await run([...command, "--body-file", "status.md"])).json.created).toBe(false);
    expect(hub.issues).toMatchObject([
      { title: "Lane telemetry: attend-queue", comments: [{ body: status(NEW) }] },
    ]);
  });

  test.each([
    [3, ["--lane", "A B", "--body", NEW]],
    [4, ["--instance", "Desk", "--body", NEW]],
    [5, ["--instance", "d".repeat(33), "--body", NEW]],
    [6, ["--repo", "shop", "--body", NEW]],
    [7, ["--issue", "x", "--body", NEW]],
    [9, ["--body", "@status.md, never read"]],
    [10, ["--body", "short"]],
    [10, ["--body-file", "-"]],
  ])("exits %d for %j", async (exitCode, flags) => {
    const { hub, run } = await throughGh();
    expect((await run(["telemetry", "--instance", "desk-1", ...flags], { input: NEW })).exitCode).toBe(
      exitCode,
    );
    expect(hub.requests).toEqual([]);
  });
});
