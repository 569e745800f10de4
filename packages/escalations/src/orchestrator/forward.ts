// Only an orchestrator's own server resumes a task, so closes on its queue are sent there.
import { isIPv6 } from "node:net";
import { isAbsolute } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { CallToolResult, Tool } from "@modelcontextprotocol/sdk/types.js";
import { messageOf, UsageError, underlyingMessage, WatchbillError } from "@watchbill/shared/errors";
import { canonicalPath } from "@watchbill/shared/files";
import { isJsonObject, type JsonObject, parseJson } from "@watchbill/shared/json";
import { loadProjectConfig } from "@watchbill/shared/project/config";
import { escalationSchema, isPending } from "@watchbill/shared/schemas/escalation";
import { SECOND } from "@watchbill/shared/time";
import { validate } from "@watchbill/shared/validate";
import type { Queue } from "@watchbill/storage";
import { version } from "../../package.json";
import {
  answerBeside,
  type Request,
  type Resolved,
  type ResolveOptions,
  readReach,
} from "../operations/apply-ruling.ts";
import { PlainRefusal } from "../refusal.ts";
import { carriesRuling } from "../rules/ruling.ts";
import { HEADERS, servedQueue } from "./identity.ts";
import { bearerFrom } from "./token.ts";

const TOOL = "resolve_issue";
/** Without one of these, the server would do something other than what was ruled. */
const CHANGES_THE_OUTCOME = ["action", "recut", "granted_files", "escalate_model"];
const GREETING = { timeout: 10 * SECOND };
const CALL = { timeout: 60 * SECOND };
const WAY_ROUND =
  "Nothing was written. `escalation-queue resolve --direct` closes the record, but resumes no task.";
const HINTS: Readonly<Record<string, string>> = {
  resolution_class_required:
    "Add --resolution-class: actionable if it needed a decision, benign if it did not.",
};

/** One at a time, each with a result of its own. */
export async function forwardRulings(
  queue: Queue,
  requests: readonly Request[],
  options: ResolveOptions = {},
): Promise<PromiseSettledResult<Resolved>[]> {
  const results: PromiseSettledResult<Resolved>[] = [];
  for (const request of requests)
    results.push(...(await Promise.allSettled([forwardRuling(queue, request, options)])));
  return results;
}

async function forwardRuling(queue: Queue, given: Request, options: ResolveOptions): Promise<Resolved> {
  // A server cannot record "no action". This is the action that leaves the task alone.
  const ruling = given.action === null ? { ...given, action: "close_only" } : given;
  const url = await serverUrl(queue, options.server);
  // An orchestrator's server overlooks unreadable members, and pins inside nested clusters.
  const { target } = await queue.write({}, (writer) => readReach(queue, writer, ruling, options));
  const before = target.record;
  const transport = new StreamableHTTPClientTransport(url, { requestInit: { headers: headersFor(options) } });
  const client = new Client({ name: "escalation-queue", version });
  try {
    const tool = await findTool(client, transport, url);
    checkServes(queue, url, tool?.description ?? "");
    const sent = argumentsFor(tool, ruling, url);
    if (ruling.review) await storeBeforehand(queue, ruling, options);
    const reply = await call(client, url, sent);
    const record = validate(escalationSchema, reply, `the reply from ${url}`);
    const wasOpen = isPending(before) && !(ruling.action === "park" && before.resolution_action === "park");
    const applied =
      typeof reply.applied === "boolean" ? reply.applied : wasOpen && carriesRuling(record, ruling);
    return { ...record, applied };
  } finally {
    // The result is settled, so a server that is slow to end its session is not waited for.
    await Promise.race([
      transport.terminateSession().catch(() => {}),
      delay(SECOND, undefined, { ref: false }),
    ]);
    await client.close();
  }
}

/** The server takes the record's lock itself, and stores nothing of ours. */
function storeBeforehand(queue: Queue, request: Request, options: ResolveOptions): Promise<void> {
  return queue.write({ records: [request.escalation_id] }, async (writer) => {
    const { target, members, review } = await readReach(queue, writer, request, options);
    const { changes, answer } = review;
    if (changes) await writer.update(new Map([[target.id, changes]]));
    if (answer === undefined || request.action === "park") return;
    const open = [target, ...members].filter(({ record }) => isPending(record));
    await writer.saveAnswers(new Map(open.map(({ id, record }) => [id, answerBeside(record, answer)])));
  });
}

async function serverUrl(queue: Queue, given: string | undefined): Promise<URL> {
  const text = given ?? (await configuredUrl(queue));
  if (/^https?:\/\//.test(text) && URL.canParse(text)) return new URL(text);
  throw new UsageError(
    `the server must be a URL such as http://127.0.0.1:8100/mcp, not ${JSON.stringify(text)}`,
  );
}

async function configuredUrl({ projectRoot, id }: Queue): Promise<string> {
  const config = await loadProjectConfig(projectRoot ?? id);
  if (config === undefined)
    throw new WatchbillError("bad_config", `the orchestrator config for ${id} has gone`);
  const { host, port } = config.escalation;
  const address = { "0.0.0.0": "127.0.0.1", "::": "::1" }[host] ?? host;
  return `http://${isIPv6(address) ? `[${address}]` : address}:${port}/mcp`;
}

function headersFor({ identity, levels, serverTokenFile }: ResolveOptions): Record<string, string> {
  return {
    [HEADERS.forwarded]: "1",
    ...(identity !== undefined && { [HEADERS.identity]: identity }),
    ...(levels !== undefined && { [HEADERS.levels]: levels }),
    ...(serverTokenFile !== undefined && { authorization: bearerFrom(serverTokenFile) }),
  };
}

async function findTool(
  client: Client,
  transport: StreamableHTTPClientTransport,
  url: URL,
): Promise<Tool | undefined> {
  try {
    await client.connect(transport, GREETING);
    const { tools } = await client.listTools(undefined, GREETING);
    return tools.find(({ name }) => name === TOOL);
  } catch (error) {
    throw new WatchbillError("server_unreachable", `cannot use the server at ${url}: ${reasonOf(error)}`, {
      hint: `Start it and try again. ${WAY_ROUND}`,
    });
  }
}

function checkServes(queue: Queue, url: URL, description: string): void {
  const served = servedQueue(description);
  if (served !== undefined && isAbsolute(served) && canonicalPath(served) === queue.id) return;
  const claim = served === undefined ? "does not say which queue it serves" : `serves ${served}`;
  throw new WatchbillError("wrong_server", `the server at ${url} ${claim}, and this queue is ${queue.id}`, {
    hint: `Name the right one with --server. ${WAY_ROUND}`,
  });
}

/** The server refuses an argument that it does not list, and each of its versions lists others. */
function argumentsFor(tool: Tool | undefined, request: Request, url: URL): JsonObject {
  const { review: _review, ...ruling } = request;
  const listed = Object.keys(tool?.inputSchema.properties ?? {});
  const given = Object.entries(ruling).filter(([, value]) => value !== undefined);
  const isListed = ([name]: [string, unknown]): boolean => listed.length === 0 || listed.includes(name);
  const needed = given.find(
    (entry) => !isListed(entry) && entry[1] && CHANGES_THE_OUTCOME.includes(entry[0]),
  );
  if (needed === undefined) return Object.fromEntries(given.filter(isListed));
  throw new WatchbillError("server_too_old", `the server at ${url} does not take ${needed[0]}`, {
    hint: `Update the orchestrator, or rule without it. ${WAY_ROUND}`,
  });
}

async function call(client: Client, url: URL, sent: JsonObject): Promise<JsonObject> {
  let reply: JsonObject;
  try {
    reply = unwrap(
      (await client.callTool({ name: TOOL, arguments: sent }, undefined, CALL)) as CallToolResult,
    );
  } catch (error) {
    throw new WatchbillError("server_failed", `the server at ${url} failed: ${reasonOf(error)}`, {
      hint: "It may have applied the ruling first. Sending the same one again is safe.",
    });
  }
  const { error, code, hint, ...fields } = reply;
  if (typeof error !== "string") return reply;
  const details = { hint: typeof hint === "string" ? hint : HINTS[String(code)], fields };
  throw typeof code === "string"
    ? new WatchbillError(code, error, details)
    : new PlainRefusal("refused", error, details);
}

function unwrap({ content, structuredContent, isError }: CallToolResult): JsonObject {
  const text = content.map((part) => (part.type === "text" ? part.text : "")).join("");
  if (isError) throw new Error(text);
  const reply = text === "" ? structuredContent : parseJson(text, "its reply");
  if (!isJsonObject(reply)) throw new Error("its reply is not a JSON object");
  return reply;
}

function reasonOf(error: unknown): string {
  return underlyingMessage(error) || messageOf(error);
}
