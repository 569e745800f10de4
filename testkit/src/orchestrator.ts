import { json } from "node:stream/consumers";
import { serveOnLoopback } from "./loopback.ts";
import type { FileMap, Sandbox } from "./sandbox.ts";

const CONFIG = "dark-factory-orchestrator.yaml";

/** An orchestrator that is down. Its host makes no URL, where an empty config would name a real one's port. */
export const ORCHESTRATED: FileMap = { [CONFIG]: "escalation: {host: no server}\n" };

/** Serves the project's queue on a free port, and returns the URL. */
export async function startQueueServer(box: Sandbox, args: readonly string[] = []): Promise<string> {
  const server = box.start("escalation-queue", ["mcp", "--http", "0", ...args]);
  return (await server.printed(/http:\S+\/mcp/))[0];
}

/** Makes the server at `url` the owner of the project's queue. */
export function setOwner(box: Sandbox, url: string): void {
  box.write({ [CONFIG]: `escalation:\n  port: ${new URL(url).port}\n` });
}

/**
 * Gives the project an orchestrator: a queue server of ours, behind dark-factory's own refusals and
 * without our `applied`. `lacks` names the parameters of `resolve_issue` that an earlier version had not.
 */
export async function orchestrate(box: Sandbox, lacks: readonly string[] = []): Promise<void> {
  box.write({ "data/escalations/.keep": "" });
  const url = await startQueueServer(box, ["--direct"]);
  const origin = await serveOnLoopback(async (request, response) => {
    if (request.method !== "POST") return void response.writeHead(405).end();
    const message = (await json(request)) as Message;
    if (message.id === undefined) return void response.writeHead(202).end();
    const passed = Object.entries(request.headers).filter(([name]) => name.startsWith("x-"));
    const send = (sent: Message): Promise<Result> => post(url, Object.fromEntries(passed), sent);
    try {
      const result = await answer(message, send, lacks);
      response.writeHead(200, { "content-type": "application/json" });
      response.end(JSON.stringify({ jsonrpc: "2.0", id: message.id, result }));
    } catch {
      response.destroy();
    }
  });
  setOwner(box, origin);
}

type Fields = Record<string, unknown>;

interface Message {
  id?: number | string;
  method: string;
  params?: { name?: string; arguments?: Fields };
}

interface Result {
  tools?: { name: string; inputSchema: { properties: Fields } }[];
  structuredContent?: Fields;
}

async function answer(
  message: Message,
  send: (message: Message) => Promise<Result>,
  lacks: readonly string[],
): Promise<object> {
  if (message.params?.name !== "resolve_issue" || message.method !== "tools/call") {
    const result = await send(message);
    const listed = result.tools?.find(({ name }) => name === "resolve_issue")?.inputSchema.properties ?? {};
    for (const name of lacks) delete listed[name];
    return result;
  }
  const given = message.params.arguments ?? {};
  const unknown = lacks.find((name) => name in given);
  if (unknown) return { isError: true, content: [{ type: "text", text: `${unknown}: unexpected argument` }] };
  const lookUp = { name: "get_escalation", arguments: { escalation_id: given.escalation_id } };
  const { level, status } = (await send({ ...message, params: lookUp })).structuredContent ?? {};
  // The rule about classes came with `ruled_by_human`.
  const needsClass =
    level === 2 && status === "pending" && given.action !== "park" && !lacks.includes("ruled_by_human");
  if (needsClass && !given.resolution_class) {
    return asResult({
      error: `${given.escalation_id} needs a resolution_class`,
      code: "resolution_class_required",
    });
  }
  const result = await send(message);
  return result.structuredContent ? asResult({ ...result.structuredContent, applied: undefined }) : result;
}

function asResult(value: Fields): object {
  return { content: [{ type: "text", text: JSON.stringify(value) }] };
}

async function post(url: string, headers: Fields, message: Message): Promise<Result> {
  const reply = await fetch(url, {
    method: "POST",
    headers: {
      ...headers,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
    },
    body: JSON.stringify(message),
  });
  return JSON.parse(/^data: (.+)$/m.exec(await reply.text())?.[1] ?? "").result;
}
