import { setTimeout as delay } from "node:timers/promises";
import { note } from "@watchbill/shared/cli/streams";
import { codeOf } from "@watchbill/shared/errors";
import { parseJson } from "@watchbill/shared/json";
import { formatAge, MINUTE, SECOND } from "@watchbill/shared/time";
import { validate } from "@watchbill/shared/validate";
import * as z from "zod/mini";
import { failureOf, GitHubError, type Reply, rateLimitWait } from "./errors.ts";
import { type Request, sendThroughGh, type Transport } from "./gh.ts";
import { userShape } from "./shapes.ts";

export type Query = Readonly<Record<string, string>>;

/** All the waiting that one command does for rate limits. An agent's shell call lasts two minutes. */
const PATIENCE = MINUTE;

export const VIEWER_QUERY = "query Viewer { viewer { login } }";

const graphqlReply = z.object({
  data: z.optional(z.unknown()),
  errors: z.optional(z.array(z.object({ type: z.optional(z.string()), message: z.string() }))),
});

/**
 * GitHub's API. Paths have no leading slash, and each reply is checked against a shape. A short rate
 * limit is waited out; every other failure throws a GitHubError and is not retried.
 */
export class GitHub {
  readonly #transport: Transport;
  #stopWaitingAt: number | undefined;
  #login: Promise<string> | undefined;

  constructor(transport: Transport = sendThroughGh) {
    this.#transport = transport;
  }

  /** The account that `gh` acts as. */
  login(): Promise<string> {
    this.#login ??= this.get(userShape, "user").then(
      (user) => user.login,
      (error: unknown) => this.#loginOfApp(error),
    );
    return this.#login;
  }

  /** Like login, but undefined for a token that is refused its own name. */
  loginIfKnown(): Promise<string | undefined> {
    return this.login().catch((error: unknown) => {
      if (codeOf(error) === "github_auth") return undefined;
      throw error;
    });
  }

  /** An app's token is refused `GET /user`, but GraphQL gives its `name[bot]`. */
  async #loginOfApp(refusal: unknown): Promise<string> {
    if (codeOf(refusal) !== "github_auth") throw refusal;
    const { viewer } = await this.graphql(z.object({ viewer: userShape }), VIEWER_QUERY, {}).catch(
      (error: unknown) => {
        throw codeOf(error) === "github_rejected" ? refusal : error;
      },
    );
    return viewer.login;
  }

  get<T>(shape: z.ZodMiniType<T>, path: string): Promise<T> {
    return this.send(shape, "GET", path);
  }

  /** Like get, but undefined where there is no such thing. */
  async find<T>(shape: z.ZodMiniType<T>, path: string): Promise<T | undefined> {
    try {
      return await this.get(shape, path);
    } catch (error) {
      if (codeOf(error) === "github_not_found") return undefined;
      throw error;
    }
  }

  async send<T>(shape: z.ZodMiniType<T>, method: Request["method"], path: string, body?: object): Promise<T> {
    return read(shape, await this.#exchange({ method, path, body }), path);
  }

  /** A list's entries. A page is fetched only when the caller reaches it. */
  async *each<T>(shape: z.ZodMiniType<T>, path: string, query: Query = {}): AsyncGenerator<T> {
    let search: string | undefined = `${new URLSearchParams({ per_page: "100", ...query })}`;
    while (search !== undefined) {
      const reply = await this.#exchange({ method: "GET", path: `${path}?${search}` });
      yield* read(z.array(shape), reply, path);
      // Only the link's query is used, so that no reply can send gh to another host.
      search = /<[^>?]*\?([^>]*)>; rel="next"/.exec(reply.headers.link ?? "")?.[1];
    }
  }

  async list<T>(shape: z.ZodMiniType<T>, path: string, query: Query = {}): Promise<T[]> {
    const entries: T[] = [];
    for await (const entry of this.each(shape, path, query)) entries.push(entry);
    return entries;
  }

  /** A query's `data`. Any error in the reply throws, since partial data could pass for the whole. */
  async graphql<T>(shape: z.ZodMiniType<T>, query: string, variables: object): Promise<T> {
    const { data, errors = [] } = await this.send(graphqlReply, "POST", "graphql", { query, variables });
    const [error] = errors;
    if (error === undefined) return validate(shape, data, "GitHub's reply to a query");
    const message = `GitHub refused a query: ${error.message}`;
    if (error.type?.startsWith("RATE_LIMIT")) {
      throw new GitHubError("github_rate_limited", message, { hint: "Run the same command again later." });
    }
    throw new GitHubError(error.type === "NOT_FOUND" ? "github_not_found" : "github_rejected", message);
  }

  async #exchange(request: Request): Promise<Reply> {
    for (;;) {
      const reply = await this.#transport(request);
      if (reply.status < 300) return reply;
      const now = Date.now();
      const wait = rateLimitWait(reply, now);
      if (wait === undefined) throw failureOf(`${request.method} ${request.path.split("?")[0]}`, reply);
      this.#stopWaitingAt ??= now + PATIENCE;
      if (now + wait > this.#stopWaitingAt) {
        const retryAt = new Date(now + wait).toISOString();
        throw new GitHubError("github_rate_limited", `GitHub's rate limit lasts until ${retryAt}`, {
          fields: { retry_at: retryAt },
        });
      }
      note(`GitHub's rate limit was reached; waiting ${formatAge(wait)}`);
      await delay(Math.max(wait, SECOND));
    }
  }
}

function read<T>(shape: z.ZodMiniType<T>, { body }: Reply, path: string): T {
  const source = `GitHub's reply for ${path}`;
  return validate(shape, body.trim() === "" ? undefined : parseJson(body, source), source);
}
