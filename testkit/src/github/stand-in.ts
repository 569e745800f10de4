import { Model, OPERATOR } from "./model.ts";
import { type Answer, type Call, type Handler, NOT_FOUND, problem } from "./replies.ts";
import { builtInRoutes } from "./routes.ts";
import { API } from "./shapes.ts";

export interface Request {
  method: string;
  /** With its query. The leading slash is optional. */
  path: string;
  body?: unknown;
}

export interface Reply {
  status: number;
  headers: Record<string, string>;
  body: string;
}

export interface Fault {
  /** `after` lets the request take effect and loses its reply. Default `before`. */
  when?: "before" | "after";
  /** Default: a 502. */
  answer?: Answer;
  /** Every later request fails too, without effect, until `recover()`. */
  outage?: boolean;
}

/** The nth request from now, counting from 1, or each whose `METHOD /path` matches. */
export type Trigger = number | RegExp;

type Resolver = (variables: ReturnType<typeof JSON.parse>, call: Call) => unknown;

const BAD_GATEWAY = problem(502, "Server Error");

/** A GitHub in memory. Reach it in-process with `transport()`, or through real `gh` with `serve()`. */
export class StandIn extends Model {
  /** Every request so far, failed ones included. */
  readonly requests: Call[] = [];
  /** Runs before each request is handled: a test can change the state here, or hold the request up. */
  beforeRequest: (call: Call) => unknown = () => {};
  readonly #routes: { pattern: RegExp; handle: Handler }[] = [];
  readonly #queries: { pattern: RegExp; resolve: Resolver }[] = [];
  #faults: (Fault & { trigger: Trigger })[] = [];
  #outage: Answer | undefined;

  constructor() {
    super();
    for (const [route, handle] of Object.entries(builtInRoutes(this))) this.route(route, handle);
    this.query(/\bviewer\b/, (_variables, { caller }) => ({ viewer: { login: caller.login } }));
    this.route("POST /graphql", (call) => {
      const query = this.#queries.find(({ pattern }) => pattern.test(call.body.query));
      if (!query) return { json: { errors: [{ message: "The stand-in does not know this query." }] } };
      try {
        return { json: { data: query.resolve(call.body.variables, call) } };
      } catch (error) {
        if (!(error instanceof Error && "type" in error)) throw error;
        return { json: { errors: [{ type: error.type, message: error.message }] } };
      }
    });
  }

  /** Adds or replaces a route, such as `GET /repos/{owner}/{repo}/pulls/{pull_number}`. */
  route(route: string, handle: Handler): void {
    const source = route.replace(
      /\{(\w+)\}/g,
      (_whole, name) => `(?<${name}>${name === "path" ? ".+" : "[^/]+"})`,
    );
    this.#routes.unshift({ pattern: new RegExp(`^${source}$`), handle });
  }

  /** Gives the `data` for GraphQL queries whose text matches. An error thrown with a `type` is the reply's. */
  query(pattern: RegExp, resolve: Resolver): void {
    this.#queries.unshift({ pattern, resolve });
  }

  fail(trigger: Trigger, fault: Fault = {}): void {
    this.#faults.push({
      ...fault,
      trigger: typeof trigger === "number" ? this.requests.length + trigger : trigger,
    });
  }

  /** Ends an outage, and forgets the faults to come. */
  recover(): void {
    this.#faults = [];
    this.#outage = undefined;
  }

  /** `METHOD /path` of each request so far that could change something. */
  get writes(): string[] {
    return this.requests.filter(({ method, path }) => method !== "GET" && path !== "/graphql").map(lineOf);
  }

  /** For `new GitHub(transport)`: requests arrive as `login`, with no process started. */
  transport(login: string = OPERATOR): (request: Request) => Promise<Reply> {
    return async ({ method, path, body }) => {
      const url = new URL(path, API);
      const call = {
        method,
        path: url.pathname,
        query: url.searchParams,
        params: {},
        body,
        caller: this.account(login),
      };
      const place = this.requests.push(call);
      await this.beforeRequest(call);
      const { status = 200, headers, json } = this.#answer(call, place);
      const allowance = {
        "x-ratelimit-remaining": "4999",
        "x-ratelimit-reset": `${Math.ceil(Date.now() / 1000) + 3600}`,
      };
      return {
        status,
        headers: { "content-type": "application/json; charset=utf-8", ...allowance, ...headers },
        body: JSON.stringify(json) ?? "",
      };
    };
  }

  #answer(call: Call, place: number): Answer {
    if (this.#outage) return this.#outage;
    const fault = this.#faults.find(({ trigger }) =>
      typeof trigger === "number" ? trigger === place : trigger.test(lineOf(call)),
    );
    if (fault === undefined) return this.#dispatch(call);
    if (fault.when === "after") this.#dispatch(call);
    const answer = fault.answer ?? BAD_GATEWAY;
    if (fault.outage) this.#outage = answer;
    return answer;
  }

  #dispatch(call: Call): Answer {
    for (const { pattern, handle } of this.#routes) {
      const match = pattern.exec(lineOf(call));
      if (match === null) continue;
      const params = Object.entries(match.groups ?? {}).map(([name, value]) => [
        name,
        decodeURIComponent(value),
      ]);
      return handle({ ...call, params: Object.fromEntries(params) });
    }
    return NOT_FOUND;
  }
}

function lineOf({ method, path }: Call): string {
  return `${method} ${path}`;
}
