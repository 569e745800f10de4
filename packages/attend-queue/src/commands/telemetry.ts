import { hostname } from "node:os";
import { GitHub } from "@watchbill/github/client";
import { isRepositoryName, openRepository } from "@watchbill/github/repository";
import { type Outcome, report } from "@watchbill/shared/cli";
import { UsageError } from "@watchbill/shared/errors";
import { plainText } from "@watchbill/shared/text";
import { type BodyOptions, readBody } from "../body.ts";
import { checkLength } from "../markers.ts";
import { markerFor, sentinelFor, statusIn } from "../sentinel.ts";
import { pinnedTelemetry } from "../store.ts";
import { failingAs, telemetryError, telemetryIssue, upsertStatus } from "../telemetry.ts";
import { LANE_NAME } from "../vocabulary.ts";

interface Options extends BodyOptions {
  lane: string;
  instance?: string;
  repo?: string;
  issue?: string;
}

const LONGEST_INSTANCE = 32;
const SHORTEST_STATUS = 16;

export async function run(options: Options): Promise<Outcome> {
  const { lane } = options;
  const instance =
    options.instance ||
    hostname()
      .toLowerCase()
      .replace(/[^a-z0-9-]/g, "-");
  checkOptions(options, instance);
  const marker = markerFor(lane, instance);
  const body = await bodyFor(options, marker);
  const repo = await failingAs("bad_repository", openRepository(new GitHub(), options.repo));
  const pinned = Number(options.issue) || pinnedTelemetry().find((pin) => pin.lane === lane)?.issue;
  const issue = pinned ?? (await telemetryIssue(repo, lane));
  const { comment, created, duplicates } = await upsertStatus(repo, issue, marker, body);
  const result = {
    repo: repo.name,
    issue,
    marker,
    comment_id: comment.id,
    url: comment.html_url,
    created,
    duplicates,
  };
  return { output: report(result, () => `${created ? "Created" : "Updated"} ${comment.html_url}`) };
}

function checkOptions({ lane, repo, issue, body, bodyFile }: Options, instance: string): void {
  const expected = (flag: string, what: string, given: string): string =>
    `${flag} must be ${what}, but is ${JSON.stringify(given)}`;
  const slug = "lower-case letters, digits and hyphens";
  if (body === undefined && bodyFile === undefined) throw new UsageError("give --body or --body-file");
  if (!LANE_NAME.test(lane)) throw telemetryError("bad_lane", expected("--lane", slug, lane));
  if (!/^[a-z0-9][a-z0-9-]*$/.test(instance))
    throw telemetryError("bad_instance", expected("--instance", slug, instance));
  if (instance.length > LONGEST_INSTANCE) {
    throw telemetryError(
      "long_instance",
      expected("--instance", `at most ${LONGEST_INSTANCE} characters`, instance),
    );
  }
  if (repo !== undefined && !isRepositoryName(repo))
    throw telemetryError("bad_repository", expected("--repo", "OWNER/REPO", repo));
  if (issue !== undefined && !/^[1-9]\d{0,14}$/.test(issue))
    throw telemetryError("bad_issue", expected("--issue", "a number", issue));
}

/** `--body` is the status alone. A `--body-file` is the whole comment, sentinel included. */
async function bodyFor(options: Options, marker: string): Promise<string> {
  const text = plainText(await failingAs("bad_body", readBody(options))).trim();
  if (text === "" || text.startsWith("@")) {
    throw telemetryError(
      "bad_body",
      "the status is empty, or starts with @ like a file name that was never read",
    );
  }
  const status = statusIn(text, marker) ?? (options.bodyFile === undefined ? text : undefined);
  if (status === undefined) {
    throw telemetryError(
      "bad_sentinel",
      `line 1 must be ${sentinelFor(marker)}`,
      "--body adds that line for you.",
    );
  }
  if (Buffer.byteLength(status) < SHORTEST_STATUS) {
    throw telemetryError("bad_sentinel", `the status must be at least ${SHORTEST_STATUS} bytes long`);
  }
  return checkLength(status === text ? `${sentinelFor(marker)}\n${text}` : text);
}
