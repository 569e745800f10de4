import { threadJson } from "@watchbill/testkit/github/comment-nodes";
import { NOT_FOUND, StandIn } from "@watchbill/testkit/github/index";
import { issueJson, pageUrl } from "@watchbill/testkit/github/shapes";

const ISSUES = "/repos/{owner}/{repo}/issues";

/** The shared stand-in, with the requests that only this package makes. */
export function newHub() {
  const hub = new StandIn();
  const find = (repo, number) =>
    hub.issues.find((issue) => issue.repo === repo && issue.number === Number(number));
  hub.route("GET /repos/{owner}/{repo}/pulls/{number}", ({ params: { owner, repo, number } }) => {
    const pull = find(`${owner}/${repo}`, number);
    return pull?.pullRequest
      ? { json: { state: pull.state, merged_at: pull.pullRequest.mergedAt } }
      : NOT_FOUND;
  });
  hub.route(`DELETE ${ISSUES}/{number}/labels/{name}`, ({ params: { owner, repo, number, name } }) => {
    const issue = find(`${owner}/${repo}`, number);
    if (!issue.labels.includes(name)) return NOT_FOUND;
    hub.setLabels(issue, issue.labels.toSpliced(issue.labels.indexOf(name), 1));
    return { json: [] };
  });
  hub.route(`DELETE ${ISSUES}/comments/{id}`, ({ params }) => {
    for (const issue of hub.issues)
      issue.comments = issue.comments.filter(({ id }) => id !== Number(params.id));
    return { status: 204 };
  });
  hub.route("GET /search/issues", ({ query }) => {
    const [, name, words] = /^repo:(\S+) is:issue is:open in:title "(.*)"$/.exec(query.get("q"));
    const found = hub.issues.filter(
      ({ repo, title, state, pullRequest }) =>
        repo === name && state === "open" && !pullRequest && title.includes(words),
    );
    return { json: { items: found.map((issue) => issueJson(hub, issue)) } };
  });
  hub.query(/query Dossier/, ({ owner, name, number }) => ({
    repository: {
      issue: dossierJson(hub, find(`${owner}/${name}`, number)),
      pullRequests: {
        nodes: hub.issues
          .filter(({ repo, pullRequest }) => pullRequest && repo === `${owner}/${name}`)
          .slice(-100)
          .map((pull) => ({ number: pull.number, ...pullJson(pull) })),
      },
    },
  }));
  hub.query(/query Numbered/, (variables) => {
    const places = Object.keys(variables).flatMap((name) => /^number(\d+)$/.exec(name)?.[1] ?? []);
    return Object.fromEntries(
      places.map((at) => {
        const found = find(`${variables[`owner${at}`]}/${variables[`name${at}`]}`, variables[`number${at}`]);
        if (!found)
          throw Object.assign(new Error("Could not resolve to an issue or pull request"), {
            type: "NOT_FOUND",
          });
        return [`item${at}`, { issueOrPullRequest: pullJson(found) }];
      }),
    );
  });
  hub.query(/query PullStates/, (urls) => {
    const at = (url) => hub.issues.find((issue) => issue.pullRequest && pageUrl(issue) === url);
    return Object.fromEntries(
      Object.entries(urls).map(([name, url]) => [name, at(url) ? pullJson(at(url)) : null]),
    );
  });
  return hub;
}

/** Pull requests live in a repository of their own, so that they do not use up issue numbers. */
export function addPull(hub, state) {
  const pullRequest = { mergedAt: state === "merged" ? "2026-01-02T00:00:00Z" : null };
  const number = 9000 + hub.issues.length;
  return hub.addIssue({ repo: "acme/api", number, pullRequest, state: state === "open" ? "open" : "closed" });
}

function pullJson(source) {
  if (!source.pullRequest) return {};
  return { url: pageUrl(source), state: source.pullRequest.mergedAt ? "MERGED" : source.state.toUpperCase() };
}

function dossierJson(hub, issue) {
  const events = issue.events.filter(({ event }) => event !== "unlabeled");
  return {
    state: issue.state.toUpperCase(),
    body: issue.body ?? "",
    lastEditedAt: issue.lastEditedAt ?? null,
    labels: { nodes: issue.labels.map((name) => ({ name })) },
    assignees: { nodes: issue.assignees.map((login) => ({ login })) },
    parent: issue.parent
      ? { number: issue.parent.number, repository: { nameWithOwner: issue.parent.repo } }
      : null,
    subIssuesSummary: { total: hub.issues.filter(({ parent }) => parent === issue).length },
    closedByPullRequestsReferences: { nodes: (issue.closedBy ?? []).map(pullJson) },
    timelineItems: {
      pageInfo: { hasNextPage: events.length > 100 },
      nodes: events
        .slice(0, 100)
        .map(({ label, source, createdAt }) =>
          label ? { createdAt, label: { name: label } } : { source: pullJson(source) },
        ),
    },
    comments: threadJson(hub, issue),
  };
}
