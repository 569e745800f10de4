// Compares the stand-in's replies, and every exported `*_QUERY`, with GitHub's published descriptions.
// Those are 400 MB, so they are installed apart and only when this is run:
//
//   npm install --prefix DIR @octokit/openapi @octokit/graphql-schema ajv ajv-formats
//   pnpm tsx testkit/src/github/check-shapes.ts DIR
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { execaSync } from "execa";
import { REPOSITORY } from "../locations.ts";
import { REPO } from "./model.ts";
import { builtInRoutes } from "./routes.ts";
import { StandIn } from "./stand-in.ts";

const installed = createRequire(join(resolve(process.argv[2] ?? "."), "index.js"));
// Ajv honours OpenAPI's `nullable` only beside a plain `type`, so it is spelled out.
const description = JSON.parse(
  JSON.stringify(installed("@octokit/openapi/generated/api.github.com.json")),
  (_key, value) =>
    value?.nullable === true ? { anyOf: [{ type: "null" }, { ...value, nullable: undefined }] } : value,
);
const ajv = new (installed("ajv"))({ strict: false, allErrors: true, logger: false });
installed("ajv-formats")(ajv);

const github = new StandIn();
const parent = github.addIssue();
const issue = github.addIssue({ parent, labels: ["bug"], assignees: ["op-two"] });
const pullRequest = github.addIssue({ parent: issue, pullRequest: { mergedAt: null } });
const comment = github.addComment(issue, "A comment", "lane[bot]");
issue.events.push({
  event: "cross-referenced",
  actor: "op-two",
  createdAt: issue.createdAt,
  source: pullRequest,
});
github.files.set("README.md", "A file");
const [owner, repo] = REPO.split("/");
const values: Record<string, unknown> = {
  owner,
  repo,
  issue_number: issue.number,
  comment_id: comment.id,
  path: "README.md",
  username: "op-two",
};
const body = { title: "A title", body: "Text", name: "new", labels: ["docs"], assignees: ["op-one"] };

/** Only its name is served, out of some eighty required fields. */
const ABRIDGED = "GET /repos/{owner}/{repo}";

function conclude(subject: string, faults: readonly unknown[]): void {
  console.log(`${faults.length === 0 ? "ok  " : "FAIL"} ${subject}`, ...faults.slice(0, 5));
  if (faults.length > 0) process.exitCode = 1;
}

for (const route of Object.keys(builtInRoutes(github))) {
  const [method = "", template = ""] = route.split(" ");
  const path = template.replace(/\{(\w+)\}/g, (_whole, name: string) => String(values[name]));
  const reply = await github.transport()({ method, path, body });
  const { schema } =
    description.paths[template][method.toLowerCase()].responses[reply.status].content["application/json"];
  const check = ajv.compile({ ...schema, components: description.components });
  const faults: { keyword: string }[] = check(JSON.parse(reply.body)) ? [] : check.errors;
  conclude(
    route,
    faults.filter(({ keyword }) => route !== ABRIDGED || keyword !== "required"),
  );
}

const { validate } = await import(
  join(resolve(process.argv[2] ?? "."), "node_modules/@octokit/graphql-schema/index.js")
);
const search = ["grep", "--untracked", "-lE", "export const [A-Z_]+_QUERY", "--", "packages"];
for (const file of execaSync("git", search, { cwd: REPOSITORY, lines: true }).stdout) {
  for (const [name, query] of Object.entries(await import(join(REPOSITORY, file)))) {
    if (name.endsWith("_QUERY")) conclude(name, validate(query));
  }
}
