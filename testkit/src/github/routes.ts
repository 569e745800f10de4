import { type Model, type StoredComment, type StoredIssue, sameName, timestamp } from "./model.ts";
import { type Answer, type Call, type Handler, NOT_FOUND, paged, problem } from "./replies.ts";
import { commentJson, fileJson, issueJson, labelJson, profileJson, timelineJson } from "./shapes.ts";

const REPO = "/repos/{owner}/{repo}";
const ISSUE = `${REPO}/issues/{issue_number}`;
const COMMENT = `${REPO}/issues/comments/{comment_id}`;
const FORBIDDEN = problem(403, "Must have push access to the repository.");
const INVALID = problem(422, "Validation Failed");

const repoOf = ({ params }: Call): string => `${params.owner}/${params.repo}`;
const isBadBody = ({ body }: Call): boolean => !body.body || body.body.length > 65_536;

/** Keyed by method and path, as GitHub's description spells them. */
export function builtInRoutes(model: Model): Record<string, Handler> {
  const issuesOf = (call: Call): StoredIssue[] =>
    model.issues.filter((issue) => sameName(issue.repo, repoOf(call)));
  const show = (issue: StoredIssue): object => issueJson(model, issue);
  const onIssue =
    (handle: (issue: StoredIssue, call: Call) => Answer): Handler =>
    (call) => {
      const issue = issuesOf(call).find(({ number }) => number === Number(call.params.issue_number));
      return issue ? handle(issue, call) : NOT_FOUND;
    };
  const onComment =
    (handle: (comment: StoredComment, call: Call) => Answer | undefined): Handler =>
    (call) => {
      for (const issue of issuesOf(call)) {
        const comment = issue.comments.find(({ id }) => id === Number(call.params.comment_id));
        if (comment) return handle(comment, call) ?? { json: commentJson(model, issue, comment) };
      }
      return NOT_FOUND;
    };

  return {
    "GET /user": ({ caller }) =>
      caller.login.endsWith("[bot]")
        ? problem(403, "Resource not accessible by integration")
        : { json: profileJson(caller.login) },
    [`GET ${REPO}`]: (call) => ({ json: { full_name: repoOf(call) } }),
    [`GET ${REPO}/contents/{path}`]: (call) => {
      const path = call.params.path ?? "";
      const text = model.files.get(path);
      return text === undefined ? NOT_FOUND : { json: fileJson(repoOf(call), path, text) };
    },
    [`GET ${REPO}/collaborators/{username}/permission`]: ({ caller, params }) => {
      if (!caller.push) return FORBIDDEN;
      const role = model.account(params.username ?? "").push ? "write" : "read";
      return { json: { permission: role, role_name: role, user: null } };
    },
    [`GET ${REPO}/labels`]: (call) => paged(call, model.labels, (name) => labelJson(repoOf(call), name)),
    [`POST ${REPO}/labels`]: (call) => {
      if (!call.caller.push) return NOT_FOUND;
      if (model.labels.some((name) => sameName(name, call.body.name))) return INVALID;
      return { status: 201, json: labelJson(repoOf(call), model.ensureLabel(call.body.name)) };
    },
    [`GET ${REPO}/issues`]: (call) => paged(call, select(issuesOf(call), call.query), show),
    [`POST ${REPO}/issues`]: (call) => {
      const { title, body = null, labels } = call.body;
      const issue = model.addIssue({
        repo: repoOf(call),
        title,
        body,
        author: call.caller.login,
        createdAt: timestamp(),
      });
      if (labels && call.caller.push) model.setLabels(issue, labels, call.caller.login);
      return { status: 201, json: show(issue) };
    },
    [`GET ${ISSUE}`]: onIssue((issue) => ({ json: show(issue) })),
    [`PATCH ${ISSUE}`]: onIssue((issue, { body, caller }) => {
      if (body.labels && caller.push) model.setLabels(issue, body.labels, caller.login);
      if (body.state && caller.push) {
        model.setState(issue, body.state, caller.login);
        issue.updatedAt = timestamp();
        issue.closedAt = body.state === "closed" ? issue.updatedAt : null;
        issue.stateReason = body.state_reason ?? (body.state === "closed" ? "completed" : "reopened");
      }
      return { json: show(issue) };
    }),
    [`POST ${ISSUE}/labels`]: onIssue((issue, { body, caller }) => {
      if (!caller.push) return FORBIDDEN;
      model.setLabels(issue, [...issue.labels, ...body.labels], caller.login);
      return { json: issue.labels.map((name) => labelJson(issue.repo, name)) };
    }),
    [`POST ${ISSUE}/assignees`]: onIssue((issue, { body, caller }) => {
      const accepted = body.assignees.filter(
        (login: string) => caller.push && model.account(login).push && !login.endsWith("[bot]"),
      );
      issue.assignees = [...new Set<string>([...issue.assignees, ...accepted])];
      return { status: 201, json: show(issue) };
    }),
    [`DELETE ${ISSUE}/assignees`]: onIssue((issue, { body, caller }) => {
      if (caller.push) issue.assignees = issue.assignees.filter((login) => !body.assignees.includes(login));
      return { json: show(issue) };
    }),
    [`GET ${ISSUE}/comments`]: onIssue((issue, call) =>
      paged(call, issue.comments, (comment) => commentJson(model, issue, comment)),
    ),
    [`POST ${ISSUE}/comments`]: onIssue((issue, call) => {
      if (isBadBody(call)) return INVALID;
      return {
        status: 201,
        json: commentJson(model, issue, model.addComment(issue, call.body.body, call.caller.login)),
      };
    }),
    [`GET ${COMMENT}`]: onComment(() => undefined),
    [`PATCH ${COMMENT}`]: onComment((comment, call) => {
      if (isBadBody(call)) return INVALID;
      if (!call.caller.push && comment.author !== call.caller.login) return FORBIDDEN;
      comment.body = call.body.body;
      return undefined;
    }),
    [`GET ${ISSUE}/timeline`]: onIssue((issue, call) =>
      paged(call, timelineJson(model, issue), (entry) => entry),
    ),
  };
}

/** The filters and order of the issue list. Pull requests stay in, as they do on GitHub. */
function select(issues: readonly StoredIssue[], query: URLSearchParams): StoredIssue[] {
  const { state = "open", labels, assignee, since, sort, direction } = Object.fromEntries(query);
  const key = sort === "updated" ? "updatedAt" : "createdAt";
  const chosen = issues
    .filter((issue) => state === "all" || issue.state === state)
    .filter(
      (issue) =>
        !labels || labels.split(",").every((name) => issue.labels.some((label) => sameName(label, name))),
    )
    .filter((issue) => !assignee || isAssigned(issue, assignee))
    .filter((issue) => !since || Date.parse(issue.updatedAt) >= Date.parse(since))
    .sort((left, right) => Date.parse(left[key]) - Date.parse(right[key]));
  return direction === "asc" ? chosen : chosen.reverse();
}

function isAssigned({ assignees }: StoredIssue, wanted: string): boolean {
  if (wanted === "none") return assignees.length === 0;
  return assignees.some((login) => wanted === "*" || sameName(login, wanted));
}
