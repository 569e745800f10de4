import { stringify } from "node:querystring";
import * as z from "zod/mini";
import { Service } from "./service.ts";
import {
  agentsShape,
  type DispatchEvent,
  type DispatchIssue,
  eventShape,
  issueShape,
  pageShape,
  searchShape,
} from "./shapes.ts";

const ISSUES_A_PAGE = 250;
const EVENTS_A_PAGE = 200;

/** A list repeats its parameter. */
export type Query = Readonly<Record<string, string | readonly string[]>>;

const pathOf = (key: string): string => `/issues/${encodeURIComponent(key)}`;

/** Dispatch's HTTP API. Writes are made in the name of `session`. */
export class Dispatch {
  readonly #service: Service;
  readonly #token: string | undefined;
  readonly #session: string;

  constructor(address: string, token: string | undefined, session: string) {
    this.#service = new Service("dispatch", address);
    this.#token = token;
    this.#session = session;
  }

  /** A page is fetched only when the caller reaches it. */
  async *issues(query: Query): AsyncGenerator<DispatchIssue> {
    const seen = new Set<string>();
    let total = 0;
    for (let offset = 0; ; ) {
      const page = await this.#page(query, offset);
      if (Array.isArray(page)) return yield* page;
      // Issues that left the list, as taken ones do, have moved unread rows up into the last page.
      const left = Math.min(offset, total - page.total);
      total = page.total;
      if (left > 0) {
        offset -= left;
        continue;
      }
      yield* page.issues.filter(({ key }) => !seen.has(key));
      for (const { key } of page.issues) seen.add(key);
      offset += page.issues.length;
      if (page.issues.length === 0 || offset >= total) return;
    }
  }

  async firstPage(query: Query): Promise<{ issues: DispatchIssue[]; isWhole: boolean }> {
    const page = await this.#page(query, 0);
    if (Array.isArray(page)) return { issues: page, isWhole: true };
    return { issues: page.issues, isWhole: page.issues.length >= page.total };
  }

  issue(key: string): Promise<DispatchIssue> {
    return this.#get(issueShape, pathOf(key));
  }

  /** All of them, oldest first. */
  async events(key: string): Promise<DispatchEvent[]> {
    const events: DispatchEvent[] = [];
    for (;;) {
      const after = events.at(-1)?.seq ?? 0;
      const query = { limit: `${EVENTS_A_PAGE}`, after: `${after}` };
      const page = await this.#get(z.array(eventShape), `${pathOf(key)}/events`, query);
      events.push(...page);
      if (page.length < EVENTS_A_PAGE || events.at(-1)?.seq === after) return events;
    }
  }

  async liveSessions(): Promise<string[]> {
    return (await this.#get(agentsShape, "/agents")).map((agent) => agent.session_id);
  }

  async keysTitled(project: string, title: string): Promise<string[]> {
    const { results } = await this.#get(searchShape, "/search", { q: `"${title}"`, project });
    return (results ?? []).flatMap(({ owner }) => (owner?.key && owner.title === title ? [owner.key] : []));
  }

  /** Replaces the whole set. */
  setLabels(key: string, labels: readonly string[]): Promise<unknown> {
    return this.#write(z.unknown(), "PATCH", pathOf(key), { labels });
  }

  post(key: string, kind: "comments" | "messages", body: string, idempotencyKey: string): Promise<unknown> {
    return this.#write(z.unknown(), "POST", `${pathOf(key)}/${kind}`, { body }, idempotencyKey);
  }

  /** Without `force`, Dispatch refuses a title that resembles another. The caller has sought an exact one. */
  create(project: string, title: string, spec: string): Promise<DispatchIssue> {
    return this.#write(issueShape, "POST", "/issues", { project, title, spec, labels: [], force: true });
  }

  #page(query: Query, offset: number): Promise<z.output<typeof pageShape>> {
    return this.#get(pageShape, "/issues", { ...query, limit: `${ISSUES_A_PAGE}`, offset: `${offset}` });
  }

  #get<T>(shape: z.ZodMiniType<T>, path: string, query?: Query): Promise<T> {
    const search = query ? `?${stringify(query)}` : "";
    return this.#service.request(shape, `/api/v1${path}${search}`, { token: this.#token });
  }

  #write<T>(
    shape: z.ZodMiniType<T>,
    method: "POST" | "PATCH",
    path: string,
    fields: object,
    idempotencyKey?: string,
  ): Promise<T> {
    const body = { ...fields, actor: { kind: "session", id: this.#session } };
    return this.#service.request(shape, `/api/v1${path}`, {
      method,
      body,
      token: this.#token,
      idempotencyKey,
    });
  }
}
