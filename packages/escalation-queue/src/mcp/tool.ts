import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import type { CallToolResult, RequestId } from "@modelcontextprotocol/sdk/types.js";
import type { Route } from "@watchbill/escalations/operations/resolve";
import { identityBlock } from "@watchbill/escalations/orchestrator/identity";
import { PlainRefusal } from "@watchbill/escalations/refusal";
import type { Authority } from "@watchbill/escalations/rules/authority";
import type { Queue } from "@watchbill/escalations/store/locate";
import { codeOf, messageOf, UsageError, WatchbillError } from "@watchbill/shared/errors";
import { canonicalPath } from "@watchbill/shared/files";
import type { JsonObject } from "@watchbill/shared/json";
import * as z from "zod/mini";

/** One client's connection. */
export interface Session {
  queue: Queue;
  /** `--queue-dir`, if that is how the queue was chosen. */
  queueDir?: string;
  route: Route;
  authority: Authority;
  /** The client may ask, file and read, but not rule. */
  worker?: boolean;
  /** Where the client works, if the transport says. */
  worktree?: string;
  /** The client is a program that is passing on someone else's close. */
  forwarded?: boolean;
  /** Aborts when the client has gone. */
  ended: AbortSignal;
  /** Runs `work` once the reply to a request has really been sent. */
  afterReply: (request: RequestId, work: () => void) => void;
}

export interface Call extends Session {
  requestId: RequestId;
  /** Aborts when the call is cancelled or the client has gone. */
  signal: AbortSignal;
}

interface Definition<Shape extends z.core.$ZodShape> {
  description: string;
  readOnly?: boolean;
  parameters: Shape;
  run: (input: z.output<z.ZodMiniObject<Shape, z.core.$strict>>, call: Call) => object | Promise<object>;
}

export type Tool = (server: McpServer, session: Session) => void;

export function tool<Shape extends z.core.$ZodShape>(name: string, definition: Definition<Shape>): Tool {
  // Strict, because a misspelt parameter would silently take its default.
  const inputSchema: z.ZodMiniType = z.strictObject(definition.parameters);
  return (server, session) => {
    const description = `${definition.description}\n\n${identityBlock(session.queue)}`;
    const annotations = { readOnlyHint: definition.readOnly ?? false };
    server.registerTool(
      name,
      { description, inputSchema, annotations },
      async (input, { requestId, signal }) => {
        try {
          const call = { ...session, requestId, signal: AbortSignal.any([signal, session.ended]) };
          return reply(await definition.run(input as Parameters<typeof definition.run>[0], call));
        } catch (error) {
          return reply(refusal(error));
        }
      },
    );
  };
}

function reply(value: object): CallToolResult {
  const structuredContent = Array.isArray(value) ? { result: value } : (value as JsonObject);
  return { content: [{ type: "text", text: JSON.stringify(value) }], structuredContent };
}

/** A refusal is an ordinary result, which an agent reads and acts on. */
function refusal(error: unknown): JsonObject {
  const known = error instanceof WatchbillError ? error : undefined;
  const isPlain = error instanceof PlainRefusal || error instanceof UsageError;
  return {
    error: messageOf(error),
    ...(!isPlain && { code: codeOf(error) ?? "failed" }),
    ...(known?.hint !== undefined && { hint: known.hint }),
    ...known?.fields,
  };
}

export function required<Schema extends z.ZodMiniType>(schema: Schema, description: string): Schema {
  return schema.check(z.describe(description));
}

/** Clients often send null for a parameter that they mean to leave out. */
export function optional<T>(
  schema: z.ZodMiniType<T>,
  description: string,
): z.ZodMiniOptional<z.ZodMiniType<T | undefined>> {
  const withoutNull = z.pipe(
    z.nullable(schema),
    z.transform((value) => value ?? undefined),
  );
  return required(z.optional(withoutNull), description);
}

export const escalationId: z.ZodMiniString<string> = required(z.string(), "Such as esc-7-1");
export const projectRoot: z.ZodMiniOptional<z.ZodMiniType<string | undefined>> = optional(
  z.string(),
  "Refuse the call unless this server serves that project",
);

export function checkProject({ kind, projectRoot: ours, dir }: Queue, theirs: string | undefined): void {
  if (theirs === undefined || (kind === "project" && canonicalPath(theirs) === ours)) return;
  const served =
    kind === "project" && ours !== undefined
      ? `the project ${ours}`
      : `${dir}, which is no one project's queue`;
  throw new PlainRefusal("wrong_project", `project_root is ${theirs}, but this server serves ${served}`);
}
