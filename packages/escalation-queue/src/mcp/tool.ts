import type { CallToolResult, Tool as Listing, RequestId } from "@modelcontextprotocol/sdk/types.js";
import type { Route } from "@watchbill/escalations/operations/apply-ruling";
import { PlainRefusal } from "@watchbill/escalations/refusal";
import type { Authority } from "@watchbill/escalations/rules/authority";
import { codeOf, messageOf, UsageError, WatchbillError } from "@watchbill/shared/errors";
import { canonicalPath } from "@watchbill/shared/files";
import type { JsonObject } from "@watchbill/shared/json";
import { ellipsize } from "@watchbill/shared/text";
import { validate } from "@watchbill/shared/validate";
import type { Context, Queue, QueueOptions } from "@watchbill/storage";
import * as z from "zod/mini";
import { normalizeArguments, type ParameterSchema } from "./arguments.ts";
import { fitFields } from "./result-limit.ts";

/** What a server was started with. */
export interface Served {
  context: Context;
  queue: Queue;
  /** The flags that chose the queue. */
  queueOptions: QueueOptions;
  route: Route;
  /** Clients may ask, file and read, but not rule. */
  worker?: boolean;
}

/** One client's connection. */
export interface Session extends Served {
  authority: Authority;
  /** Tells this client from the server's others. */
  connection: string;
  /** Set if the client started this server itself, and in which folder. */
  local?: { folder: string };
  /** The client is a program that is passing on someone else's close. */
  forwarded?: boolean;
  /** Aborts when the client has gone. */
  ended: AbortSignal;
  /** Settles once the reply to a request has been sent, or with false once it never will be read. */
  replyTo: (request: RequestId, cancelled: AbortSignal) => Promise<boolean>;
}

export interface Call extends Session {
  /** The request's `_meta`. */
  meta: JsonObject;
  /** Aborts when the call is cancelled or the client has gone. */
  signal: AbortSignal;
  /** Whether this call's reply reached a client that still wanted it. */
  replied: () => Promise<boolean>;
}

interface Definition<Shape extends z.core.$ZodShape> {
  description: string;
  /** What it may do to the queue. `codex exec` cancels any tool that does not say it is harmless. */
  effect: "reads" | "adds" | "rules";
  parameters: Shape;
  run: (input: z.output<z.ZodMiniObject<Shape, z.core.$strict>>, call: Call) => object | Promise<object>;
}

export interface Tool {
  listing: Listing;
  call: (given: JsonObject, call: Call) => Promise<CallToolResult>;
}

export function tool<Shape extends z.core.$ZodShape>(name: string, definition: Definition<Shape>): Tool {
  const { description, effect, parameters, run } = definition;
  // Strict, because a misspelt parameter would silently take its default.
  const schema = z.strictObject(parameters);
  const inputSchema = z.toJSONSchema(schema, { io: "input", target: "draft-7" }) as Listing["inputSchema"];
  const annotations = {
    readOnlyHint: effect === "reads",
    destructiveHint: effect === "rules",
    openWorldHint: false,
  };
  return {
    listing: { name, description, inputSchema, annotations },
    call: async (given, call) => {
      let input: z.output<typeof schema>;
      try {
        input = validate(schema, normalizeArguments(given, inputSchema), "Nothing was done");
      } catch (error) {
        return errorResult(`${ellipsize(messageOf(error), 1000)}. Send ${signatureOf(inputSchema)}`);
      }
      try {
        return reply(await run(input, call), call);
      } catch (error) {
        return reply(refusal(error), call);
      }
    },
  };
}

/** Such as `{question: string, options?: [string, …]}`. */
function signatureOf({ properties = {}, required = [] }: ParameterSchema): string {
  const typeOf = ({ type = "any", items }: ParameterSchema): string =>
    type === "array" ? `[${typeOf(items as ParameterSchema)}, …]` : String(type);
  const parameters = Object.entries(properties).map(
    ([name, schema]) => `${name}${required.includes(name) ? "" : "?"}: ${typeOf(schema as ParameterSchema)}`,
  );
  return `{${parameters.join(", ")}}`;
}

export function errorResult(message: string): CallToolResult {
  return { content: [{ type: "text", text: ellipsize(message, 2000) }], isError: true };
}

function reply(value: object, { forwarded }: Call): CallToolResult {
  // A list has been paged already, and a program that passes on a close needs the whole record.
  const fitted = Array.isArray(value) || forwarded ? value : fitFields(value as JsonObject);
  const structuredContent = Array.isArray(fitted) ? { result: fitted } : (fitted as JsonObject);
  return { content: [{ type: "text", text: JSON.stringify(fitted) }], structuredContent };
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

export function optional<T>(
  schema: z.ZodMiniType<T>,
  description: string,
): z.ZodMiniOptional<z.ZodMiniType<T>> {
  return z.optional(required(schema, description));
}

export const escalationId: z.ZodMiniString<string> = required(z.string(), "Such as esc-7-1");
export const projectRoot: z.ZodMiniOptional<z.ZodMiniType<string>> = optional(
  z.string(),
  "Refuse the call unless this server serves that project",
);

export function checkProject({ kind, projectRoot: ours, id }: Queue, theirs: string | undefined): void {
  if (theirs === undefined || (kind === "project" && canonicalPath(theirs) === ours)) return;
  const served =
    kind === "project" && ours !== undefined
      ? `the project ${ours}`
      : `${id}, which is no one project's queue`;
  throw new PlainRefusal("wrong_project", `project_root is ${theirs}, but this server serves ${served}`);
}
