// Dispatch and the Legion daemon in memory, on one loopback port.

import { text } from "node:stream/consumers";
import { serveOnLoopback } from "@watchbill/testkit";

export const TOKEN = "dsp_not-a-real-token";
export const OPERATOR_TOKEN = "operator-not-a-real-token";
export const DAEMON = { kind: "session", id: "legion-daemon:SHOP" };

const problem = (status, code) => ({ status, json: { code, error: code.toLowerCase() } });
const hasLabel = (issue, name) => issue.labels.some((label) => label.toLowerCase() === name.toLowerCase());
const areSimilar = (one, other) =>
  one
    .toLowerCase()
    .split(" ")
    .filter((word) => other.toLowerCase().split(" ").includes(word)).length > 1;

export class Legion {
  url = "";
  issues = [];
  sessions = [];
  state = { daemon: { project: "SHOP" }, admission: { cap: 3, active: [], waiting: [] }, issues: {} };
  /** Every request so far: `line` is its method and path. */
  requests = [];
  /** Runs before each request is handled: a test can change the state here, or hold the request up. */
  beforeRequest = () => {};
  #faults = [];
  #outage;

  async listen() {
    this.url = await serveOnLoopback(async (request, response) => {
      const sent = await text(request).catch(() => "");
      const { pathname, searchParams: query } = new URL(request.url, this.url);
      const { headers } = request;
      const call = { line: `${request.method} ${pathname}`, query, headers, body: sent && JSON.parse(sent) };
      const place = this.requests.push(call);
      await this.beforeRequest(call);
      const { status = 200, json, raw, headers: sending } = this.#answer(call, place);
      response.writeHead(status, sending).end(raw ?? JSON.stringify(json));
    });
    return this;
  }

  add(fields = {}) {
    const key = `SHOP-${this.issues.length + 1}`;
    const blank = { priority: null, parent: null, labels: [], events: [], open_asks: [], external_links: [] };
    const issue = { key, title: `Issue ${this.issues.length + 1}`, status: "todo", ...blank, ...fields };
    this.issues.push(issue);
    return issue;
  }

  find(key) {
    return this.issues.find((issue) => issue.key === key);
  }

  record(issue, type, actor, payload = {}, at = Date.now()) {
    issue.events.push({
      seq: issue.events.length + 1,
      type,
      actor,
      payload,
      created_at: new Date(at).toISOString(),
    });
  }

  setStatus(issue, status) {
    issue.status = status;
    this.record(issue, "issue.updated", DAEMON, { changed: ["status"] });
  }

  /** The daemon hears of a take only when a test says so. */
  admit(issue) {
    this.state.admission.active.push(issue.key);
    this.state.issues[issue.key] = { phase: "planning" };
    this.setStatus(issue, "in_progress");
  }

  /** As on the GitHub stand-in: the nth request from now, or each whose line matches. */
  fail(trigger, fault = {}) {
    this.#faults.push({ ...fault, trigger: trigger.test ? trigger : this.requests.length + trigger });
  }

  recover() {
    this.#faults = [];
    this.#outage = undefined;
  }

  #answer(call, place) {
    const fault = this.#faults.find(({ trigger }) => trigger === place || trigger.test?.(call.line));
    if (this.#outage || !fault) return this.#outage ?? this.#handle(call);
    if (fault.when === "after") this.#handle(call);
    const answer = fault.answer ?? { status: 502, raw: "<h1>Bad Gateway</h1>" };
    if (fault.outage) this.#outage = answer;
    return answer;
  }

  #handle(call) {
    const { line, query, headers, body } = call;
    if (line.includes(" /legion/")) return this.#daemon(call);
    if (headers.authorization !== `Bearer ${TOKEN}`) return problem(401, "UNAUTHORIZED");
    if (body && body.actor?.kind !== "session") return problem(400, "ACTOR_KIND");
    const key = /SHOP-\d+/.exec(line)?.[0];
    const issue = this.find(key);
    if (key && !issue) return problem(404, "NOT_FOUND");
    switch (line.replace("/api/v1", "").replace(key, "KEY")) {
      case "GET /agents":
        return { json: this.sessions.map((session_id) => ({ session_id, title: "" })) };
      case "GET /search": {
        const found = this.issues.filter(({ title }) => title.includes(JSON.parse(query.get("q"))));
        return {
          json: { results: found.map(({ key, title }) => ({ kind: "issue", owner: { key, title } })) },
        };
      }
      case "GET /issues":
        return this.#list(Object.fromEntries(query), query.getAll("priority"));
      case "POST /issues":
        if (!body.force && this.issues.some(({ title }) => areSimilar(title, body.title)))
          return problem(409, "POSSIBLE_DUPLICATE");
        return { status: 201, json: this.#single(this.add({ title: body.title, status: "triage" })) };
      case "GET /issues/KEY":
        return { json: this.#single(issue) };
      case "GET /issues/KEY/events":
        return {
          json: issue.events.filter(({ seq }) => seq > query.get("after")).slice(0, query.get("limit")),
        };
      case "PATCH /issues/KEY":
        if (body.labels.length > 20) return problem(400, "LABELS_INPUT");
        issue.labels = body.labels;
        this.record(issue, "issue.updated", body.actor, { changed: ["labels"] });
        return { json: this.#single(issue) };
      case "POST /issues/KEY/comments":
      case "POST /issues/KEY/messages":
        if (body.body.length > 2000) return problem(400, "CAP_EXCEEDED");
        this.record(issue, `${line.split("/").at(-1).slice(0, -1)}.created`, body.actor, { body: body.body });
        return { status: 201, json: { body: body.body } };
      default:
        return problem(404, "NO_ROUTE");
    }
  }

  #daemon({ line, headers, body }) {
    if (line === "GET /legion/v1/state") return { json: this.state };
    const bearer = line === "POST /legion/v1/grants" ? `Bearer ${OPERATOR_TOKEN}` : undefined;
    if (headers.authorization !== bearer) return problem(403, "CONTROLLER_REQUIRED");
    if (bearer) return { json: { grantId: "grant-1" } };
    if (body.grantId !== "grant-1") return problem(403, "CONTROLLER_REQUIRED");
    this.setStatus(this.find(body.issue), body.status);
    return { json: {} };
  }

  #list({ project, status, label, limit, offset }, priorities) {
    if (project !== "SHOP" || limit > 250) return problem(400, "BAD_QUERY");
    const all = this.issues
      .filter((issue) => issue.status === status && (!label || hasLabel(issue, label)))
      .filter((issue) => priorities.length === 0 || priorities.includes(`${issue.priority ?? "none"}`));
    const issues = all.slice(Number(offset), Number(offset) + Number(limit)).map((issue) => {
      const { children, artifacts, external_links, closed_at, open_asks, ...row } = this.#single(issue);
      const progress = { children: children.length > 0 ? { done: 0, total: children.length } : null };
      return { ...row, open_asks: open_asks.length, progress };
    });
    return { json: { issues, total: all.length, limit: Number(limit), offset: Number(offset) } };
  }

  #single({ events, labels, ...issue }) {
    const children = this.issues.filter(({ parent }) => parent === issue.key).map(({ key }) => ({ key }));
    return { ...issue, labels: labels.length > 0 ? labels : undefined, children };
  }
}
