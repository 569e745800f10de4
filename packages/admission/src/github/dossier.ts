// Everything that the skip table asks about one issue, in one request unless its history is long.
import { THREAD_FRAGMENT, threadShape } from "@watchbill/github/comment-nodes";
import { holdingLease, looksLikeLease } from "@watchbill/github/lease";
import type { Repository } from "@watchbill/github/repository";
import { hasName, isInsider, sameName } from "@watchbill/github/shapes";
import { parseTimestamp } from "@watchbill/shared/time";
import * as z from "zod/mini";
import type { Facts, Issue, PullRequestLink } from "../issue.ts";
import { announcesLabel, isAnnouncement } from "../rules/announcement.ts";
import { pullStateShape } from "../rules/pull-requests.ts";
import type { Wording } from "../tracker.ts";
import { keyFor, splitKey } from "./keys.ts";
import type { LabelNames } from "./label-facts.ts";
import { statusOf } from "./rows.ts";

export const DOSSIER_QUERY: string = `query Dossier($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) {
    issue(number: $number) {
      state body lastEditedAt
      labels(first: 100) { nodes { name } }
      assignees(first: 100) { nodes { login } }
      parent { number repository { nameWithOwner } }
      subIssuesSummary { total }
      closedByPullRequestsReferences(first: 100, includeClosedPrs: true) { nodes { url state } }
      timelineItems(first: 100, itemTypes: [LABELED_EVENT, CROSS_REFERENCED_EVENT]) {
        pageInfo { hasNextPage }
        nodes {
          ... on LabeledEvent { createdAt label { name } }
          ... on CrossReferencedEvent { source { ... on PullRequest { url state } } }
        }
      }
      comments(first: 100) { ...thread }
    }
    pullRequests(first: 100, orderBy: { field: UPDATED_AT, direction: DESC }) { nodes { number url state } }
  }
}
${THREAD_FRAGMENT}`;

const nodes = <T>(node: z.ZodMiniType<T>): z.ZodMiniType<{ nodes: T[] }> =>
  z.object({ nodes: z.array(node) });
/** Empty when the source of a reference is an issue. */
export const pullShape = z.partial(z.object({ url: z.string(), state: pullStateShape }));
const named = z.object({ name: z.string() });

const dossierShape = z.object({
  state: z.string(),
  body: z.string(),
  lastEditedAt: z.nullable(z.string()),
  labels: nodes(named),
  assignees: nodes(z.object({ login: z.string() })),
  parent: z.nullable(z.object({ number: z.int(), repository: z.object({ nameWithOwner: z.string() }) })),
  subIssuesSummary: z.object({ total: z.int() }),
  closedByPullRequestsReferences: nodes(pullShape),
  timelineItems: z.object({
    pageInfo: z.object({ hasNextPage: z.boolean() }),
    nodes: z.array(
      z.object({
        createdAt: z.optional(z.string()),
        label: z.optional(named),
        source: z.optional(pullShape),
      }),
    ),
  }),
  comments: threadShape,
});
const replyShape = z.object({
  repository: z.object({
    issue: dossierShape,
    /** Most that a comment names by number are among these, which saves asking. */
    pullRequests: nodes(z.object({ number: z.int(), url: z.string(), state: pullStateShape })),
  }),
});

interface Timeline {
  /** Every label that it has ever been given, oldest first. */
  labels: { name: string; at: number | undefined }[];
  pulls: PullRequestLink[];
}

export async function readDossier(
  repo: Repository,
  issue: Issue,
  { handOver: label, ready }: LabelNames,
  wording: Wording,
): Promise<Facts> {
  const { number } = splitKey(issue.key);
  const [owner, name] = repo.name.split("/");
  const reply = await repo.github.graphql(replyShape, DOSSIER_QUERY, { owner, name, number });
  const { timelineItems, parent, ...found } = reply.repository.issue;
  const comments = await (found.comments ? repo.eachWithAccess(found.comments) : repo.comments(number));
  const timeline: Timeline = timelineItems.pageInfo.hasNextPage
    ? await readLongTimeline(repo, number)
    : {
        labels: timelineItems.nodes.flatMap(({ label, createdAt }) =>
          label ? [{ name: label.name, at: parseTimestamp(createdAt) }] : [],
        ),
        pulls: linksTo(timelineItems.nodes.map((item) => item.source)),
      };
  const labels = found.labels.nodes.map((node) => node.name);
  const lastGiven = (wanted: string | undefined): number =>
    timeline.labels.findLastIndex(({ name }) => sameName(wanted, name));
  // Whoever hands an issue to workers has ruled on its description and its runs up to then.
  const readyIndex = ready !== undefined && hasName(labels, ready) ? lastGiven(ready) : -1;
  const editedAt = parseTimestamp(found.lastEditedAt);
  const isEditSettled = editedAt === undefined || editedAt < (timeline.labels[readyIndex]?.at ?? 0);
  const holder = holdingLease(comments, Date.now())?.record.holder;
  const announced = comments.find((comment) => isInsider(comment) && isAnnouncement(comment.body, wording));
  // Our comment is a take that was cut short only if the label that it names was never added.
  const taken =
    announced && !announcesLabel(announced.body, label)
      ? `it was taken on ${announced.created_at}`
      : undefined;
  return {
    ...issue,
    status: statusOf(found.state === "OPEN", labels),
    labels,
    assignees: found.assignees.nodes.map(({ login }) => login),
    parent: parent ? keyFor(parent.repository.nameWithOwner, parent.number) : undefined,
    children: found.subIssuesSummary.total,
    designChange: isEditSettled ? undefined : { what: "its description was edited", at: editedAt },
    earlierRun: lastGiven(label) > readyIndex ? `it once carried the ${label} label` : taken,
    claim: holder === undefined ? undefined : { holder, evidence: `${holder} holds a live lease on it` },
    links: [...linksTo(found.closedByPullRequestsReferences.nodes), ...timeline.pulls],
    remarks: comments
      .filter((comment) => comment !== announced && !looksLikeLease(comment))
      .map((comment) => ({
        author: comment.user?.login ?? "",
        at: comment.created_at,
        text: comment.body,
        outsider: isInsider(comment) ? undefined : true,
      })),
    numbered: new Map(
      reply.repository.pullRequests.nodes.flatMap(({ number, url, state }) =>
        [`#${number}`, keyFor(repo.name, number)].map((text) => [text, { text: url, state }] as const),
      ),
    ),
    spec: found.body,
    announced: announced !== undefined,
  };
}

export function linksTo(pulls: readonly (z.output<typeof pullShape> | undefined)[]): PullRequestLink[] {
  return pulls.flatMap((pull) => (pull?.url && pull.state ? [{ text: pull.url, state: pull.state }] : []));
}

async function readLongTimeline(repo: Repository, number: number): Promise<Timeline> {
  const timeline: Timeline = { labels: [], pulls: [] };
  for (const { event, label, source, created_at } of await repo.timeline(number)) {
    if (event === "labeled" && label !== undefined)
      timeline.labels.push({ name: label, at: parseTimestamp(created_at) });
    if (source?.issue?.pull_request === undefined) continue;
    const unmerged = source.issue.state === "open" ? "open" : "closed";
    timeline.pulls.push({
      text: source.issue.html_url,
      state: source.issue.pull_request.merged_at ? "merged" : unmerged,
    });
  }
  return timeline;
}
