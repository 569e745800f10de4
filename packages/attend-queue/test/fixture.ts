import { DEFAULT_BINDING } from "@watchbill/github/binding";
import { GitHub } from "@watchbill/github/client";
import { Repository } from "@watchbill/github/repository";
import { sandbox } from "@watchbill/testkit";
import { threadJson } from "@watchbill/testkit/github/comment-nodes";
import { actingAs, OPERATOR, REPO, StandIn, standInFor, timestamp } from "@watchbill/testkit/github/index";
import { nodeId, pageUrl } from "@watchbill/testkit/github/shapes";
import { carryOut } from "../src/act/carry-out.ts";
import { itemIn, readThread } from "../src/item.ts";
import { claim } from "../src/lease/claim.ts";

export const HUMAN = "needs-human";
export const READY = "agent-ready";
export const SCOPED = "work-class: scoped";
export const STRUCTURAL = "work-class: structural";
export const CLASSES = [
  "work-class: read-only",
  "work-class: mechanical",
  SCOPED,
  STRUCTURAL,
  "work-class: untrusted-provenance",
];
export const ID = `github:${REPO}#1`;
export const BOUND = {
  ".work-item-tracker.json": { schema_version: "1.0", provider: "github", config: { lease_ttl_hours: 24 } },
};
export const POLICY = { ...DEFAULT_BINDING, login: OPERATOR, trusted: [OPERATOR], telemetryIssues: [] };

/** A repository that has the queue's labels. */
export function newHub() {
  const hub = new StandIn();
  hub.labels.push(HUMAN, READY, "needs-triage", "status:needs-info", "bug", ...CLASSES);
  hub.query(/query Threads/, ({ ids }) => ({
    nodes: hub.issues
      .filter((issue) => ids.includes(nodeId(issue)))
      .map((issue) => ({ id: nodeId(issue), comments: threadJson(hub, issue) })),
  }));
  hub.query(/query Blockers/, ({ ids }) => ({
    nodes: hub.issues.filter((issue) => ids.includes(nodeId(issue))).map(blockersNode),
  }));
  return hub;
}

function blockersNode({ number, closedBlockers }) {
  const nodes = closedBlockers.map((issue) => ({
    url: pageUrl(issue),
    stateReason: issue.stateReason.toUpperCase(),
  }));
  return { number, blockedBy: { nodes } };
}

/** The built binary, with real gh between it and a stand-in. */
export async function throughGh(files = {}, hub = newHub()) {
  const box = sandbox(files);
  await standInFor(box, hub);
  box.env.GH_REPO = REPO;
  const run = (args, { as = OPERATOR, env = {}, input = "" } = {}) =>
    box.run("attend-queue", args.map(String), { input, env: { ...actingAs(as), ...env } });
  return { box, hub, run };
}

export const repoOn = (hub, login = OPERATOR) => new Repository(new GitHub(hub.transport(login)), REPO);
export const itemOn = (hub, login = OPERATOR) => itemIn(repoOn(hub, login), 1);

/** Claims issue 1, in this process. */
export async function take(hub, login = OPERATOR, token = "t") {
  const item = itemOn(hub, login);
  return claim(item, await readThread(item), { login, term: POLICY.term, token });
}

/** Carries out a decision on issue 1, in this process. */
export const decide = (hub, decision, manner = {}) =>
  carryOut(itemOn(hub), { verb: "answer", outcome: "ready", text: "Yes.", ...decision }, POLICY, {
    lockName: "here",
    ...manner,
  });

export const marker = (kind = "escalated", question = "Which one?") =>
  `<!-- work-items:escalation lane=work-loop kind=${kind} -->\n${question}`;

export function addEscalated(
  hub,
  { kind = "escalated", by = OPERATOR, question = "Which one?", ...fields } = {},
) {
  const issue = hub.addIssue({ labels: [HUMAN, SCOPED], ...fields });
  hub.addComment(issue, marker(kind, question), by);
  return issue;
}

/** A lease as the existing tracker writes it. */
export function addLease(hub, issue, { holder = OPERATOR, by = holder, hoursAgo = 0, ...fields } = {}) {
  const at = timestamp(Date.now() - hoursAgo * 3_600_000);
  const record = { schema_version: "1.0", holder, acquired_at: at, renewed_at: at, ttl_hours: 24, ...fields };
  return hub.addComment(issue, `<!-- work-item-lease v1 ${JSON.stringify(record)} -->`, by, at);
}

export const recordIn = (comment) => JSON.parse(/^<!-- work-item-lease v1 (.*?) -->/.exec(comment.body)[1]);
const isLease = ({ body }) => body.startsWith("<!-- work-item-lease v1 ");
export const openLeases = (issue) =>
  issue.comments.filter((comment) => isLease(comment) && !recordIn(comment).superseded_at);
export const decisionsOn = (issue) =>
  issue.comments.filter(({ body }) => body.includes("<!-- attend-queue:done "));
