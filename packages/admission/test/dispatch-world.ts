import { GitHub } from "@watchbill/github/client";
import { sandbox } from "@watchbill/testkit";
import { standInFor } from "@watchbill/testkit/github/index";
import { pageUrl } from "@watchbill/testkit/github/shapes";
import { vi } from "vitest";
import { openDispatch } from "../src/dispatch/open.ts";
import { DAEMON, Legion, OPERATOR_TOKEN, TOKEN } from "./dispatch-stand-in.ts";
import { addPull, newHub } from "./github-stand-in.ts";

const user = (id) => ({ kind: "user", id });

/** The scenarios' vocabulary, on Dispatch. `github-world.ts` has the same. */
export async function dispatchWorld() {
  const legion = await new Legion().listen();
  const hub = newHub();
  const at = (key) => legion.find(key);
  const tokens = { DISPATCH_TOKEN: TOKEN, LEGION_OPERATOR_TOKEN: OPERATOR_TOKEN };
  for (const [name, token] of Object.entries(tokens)) vi.stubEnv(name, token).stubEnv(`${name}_FILE`, "");
  return {
    server: legion,
    hub,
    project: "SHOP",
    label: "legion",
    foreignKey: "MILL-1",
    pageSize: 250,
    deletesComments: false,
    lines: { comment: /POST .*\/(comments|messages)/, label: /PATCH/, history: /\/events/ },
    open: () => openDispatch(legion.url, legion.url, {}, new GitHub(hub.transport())),
    async box() {
      const box = sandbox();
      await standInFor(box, hub);
      Object.assign(box.env, tokens, { DISPATCH_URL: legion.url, LEGION_DAEMON_URL: legion.url });
      return box;
    },
    requests: () => legion.requests.length + hub.requests.length,
    writes: () => legion.requests.filter(({ body }) => body).map(({ line }) => line),

    add: (fields = {}) => legion.add(fields).key,
    setCap: (cap) => Object.assign(legion.state.admission, { cap }),
    setParent: (key, parent) => Object.assign(at(key), { parent }),
    setLabels(key, labels) {
      at(key).labels = labels;
      legion.record(at(key), "issue.updated", user("ada"), { changed: ["labels"] });
    },
    /** A root that holds a slot. */
    running(fields = {}) {
      const issue = legion.add({ labels: ["legion"], ...fields });
      legion.admit(issue);
      return issue.key;
    },
    record: (key, record) => Object.assign(legion.state.issues, { [key]: record }),
    setCapabilities: (capabilities) => Object.assign(legion.state, { capabilities }),
    say: (key, author, body) => legion.record(at(key), "comment.created", user(author), { body }),
    startDesign: (key) => at(key).open_asks.push({ id: "ask-1" }),
    revise: (key, when) => legion.record(at(key), "artifact.version", user("ada"), {}, when),
    ranEarlier: (key) => legion.setStatus(at(key), "todo"),
    claim(key, id, { live = true } = {}) {
      at(key).claim = { actor: { kind: "session", id } };
      legion.sessions = [...legion.sessions.filter((session) => session !== id), ...(live ? [id] : [])];
    },
    route: (key) => Object.assign(at(key), { route: "role:reviewer", route_status: "live" }),
    pull: (state) => pageUrl(addPull(hub, state)),
    link(key, state) {
      const url = this.pull(state);
      at(key).external_links.push({ kind: "github_pr", url });
      return url;
    },
    close(key, when) {
      legion.record(at(key), "message.created", DAEMON, { body: "closed as not planned" }, when);
      legion.record(at(key), "issue.closed", DAEMON, {}, when);
      Object.assign(at(key), { status: "done", closed_at: new Date(when).toISOString() });
      legion.state.admission.active = legion.state.admission.active.filter((other) => other !== key);
    },
    oldReport(key, when) {
      legion.record(
        at(key),
        "message.created",
        { kind: "session", id: "s-0" },
        { body: "Daily report for" },
        when,
      );
    },

    keys: () => legion.issues.map(({ key }) => key),
    labelsOf: (key) => at(key).labels,
    statusOf: (key) => at(key).status,
    postsOn: (key) => at(key).events.flatMap(({ payload }) => payload.body ?? []),
  };
}
