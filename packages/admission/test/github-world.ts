import { GitHub } from "@watchbill/github/client";
import { formatLease } from "@watchbill/github/lease";
import { DAY } from "@watchbill/shared/time";
import { sandbox } from "@watchbill/testkit";
import { OPERATOR, REPO, standInFor, timestamp } from "@watchbill/testkit/github/index";
import { pageUrl } from "@watchbill/testkit/github/shapes";
import { openGitHub } from "../src/github/open.ts";
import { addPull, newHub } from "./github-stand-in.ts";

const isStatus = (label) => label.startsWith("status:");

/** The scenarios' vocabulary, on GitHub. `dispatch-world.ts` has the same. */
export async function githubWorld() {
  const hub = newHub();
  const box = sandbox({ "state.json": {} });
  const issues = () => hub.issues.filter(({ repo }) => repo === REPO);
  const at = (key) => hub.issues.find(({ repo, number }) => `${repo}#${number}` === key);
  const settings = { repo: REPO, cap: 3, stateFile: box.path("state.json") };
  const state = { issues: {} };
  const save = (changes) => box.write({ "state.json": Object.assign(state, changes) });
  hub.labels.push("status:todo", ...[0, 1, 2, 3].map((priority) => `priority:${priority}`));
  return {
    server: hub,
    hub,
    at,
    project: REPO,
    label: "admitted",
    foreignKey: "acme/mill#1",
    pageSize: 100,
    deletesComments: true,
    lines: { comment: /POST .*\/comments/, label: /POST .*\/labels/, history: /\/graphql/ },
    open: (options = {}) => openGitHub({ ...settings, ...options }, new GitHub(hub.transport())),
    async box() {
      await standInFor(box, hub);
      Object.assign(box.env, {
        GH_REPO: REPO,
        ADMISSION_CAP: `${settings.cap}`,
        ADMISSION_STATE_FILE: "state.json",
      });
      return box;
    },
    requests: () => hub.requests.length,
    writes: () => hub.writes,

    add({ status = "todo", priority, labels = [], parent, assignee, ...fields } = {}) {
      const { number } = hub.addIssue({
        number: issues().length + 1,
        labels: [...labels, `status:${status}`, ...(priority === undefined ? [] : [`priority:${priority}`])],
        parent: parent && at(parent),
        assignees: assignee ? [assignee] : [],
        ...fields,
      });
      return `${REPO}#${number}`;
    },
    setCap: (cap) => Object.assign(settings, { cap }),
    setParent: (key, parent) => Object.assign(at(key), { parent: at(parent) }),
    setLabels: (key, labels) => hub.setLabels(at(key), [...labels, ...at(key).labels.filter(isStatus)]),
    running(fields = {}) {
      return this.add({ labels: ["admitted"], status: "in_progress", ...fields });
    },
    record: (key, record) => save({ issues: { ...state.issues, [key]: record } }),
    setCapabilities: (capabilities) => save({ capabilities }),
    say: (key, author, body) => hub.addComment(at(key), body, author),
    startDesign: (key) => at(key).labels.push("needs-design"),
    revise: (key, when) => Object.assign(at(key), { lastEditedAt: timestamp(when) }),
    ranEarlier(key) {
      this.setLabels(key, ["admitted"]);
      this.setLabels(key, []);
    },
    claim(key, holder, { live = true } = {}) {
      const renewed = timestamp(Date.now() - (live ? 0 : 2 * DAY));
      const record = { holder, acquired_at: renewed, renewed_at: renewed, ttl_hours: 24 };
      at(key).comments = [];
      hub.addComment(at(key), formatLease({ record, footer: "" }));
    },
    route: (key) => at(key).labels.push("route:reviewer"),
    pull: (state) => pageUrl(addPull(hub, state)),
    link(key, state) {
      const source = addPull(hub, state);
      at(key).events.push({ event: "cross-referenced", actor: OPERATOR, createdAt: timestamp(), source });
      return pageUrl(source);
    },
    close(key, when) {
      const closed = { closedAt: timestamp(when), updatedAt: timestamp() };
      Object.assign(at(key), { state: "closed", stateReason: "not_planned", ...closed });
    },
    oldReport: (key, when) => hub.addComment(at(key), "Daily report for", OPERATOR, timestamp(when)),

    keys: () => issues().map(({ number }) => `${REPO}#${number}`),
    labelsOf: (key) => at(key).labels.filter((label) => !/^(status|priority):/.test(label)),
    statusOf: (key) => at(key).labels.filter(isStatus).join().replaceAll("status:", ""),
    postsOn: (key) => at(key).comments.map(({ body }) => body),
  };
}
