// As much of the Anthropic Messages API and the OpenAI Responses API as the clients need.
import { randomUUID } from "node:crypto";

export interface ToolCall {
  name: string;
  input: object;
  /** How Codex names the server of an MCP tool. */
  namespace?: string;
}

/** Text ends the turn. */
export type Reply = string | readonly ToolCall[];

type Json = ReturnType<typeof JSON.parse>;

export interface Wire {
  /** The request's messages, oldest first. */
  messages: (request: Json) => Json[];
  isFromModel: (message: Json) => boolean;
  events: (reply: Reply) => { type: string }[];
}

const newId = (prefix: string): string => `${prefix}_${randomUUID().replaceAll("-", "")}`;

function anthropicEvents(reply: Reply): Json[] {
  const blocks =
    typeof reply === "string"
      ? [{ start: { type: "text", text: "" }, delta: { type: "text_delta", text: reply } }]
      : reply.map(({ name, input }) => ({
          start: { type: "tool_use", id: newId("toolu"), name, input: {} },
          delta: { type: "input_json_delta", partial_json: JSON.stringify(input) },
        }));
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = {
    id: newId("msg"),
    type: "message",
    role: "assistant",
    model: "scripted",
    content: [],
    usage,
  };
  return [
    { type: "message_start", message },
    ...blocks.flatMap(({ start, delta }, index) => [
      { type: "content_block_start", index, content_block: start },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ]),
    {
      type: "message_delta",
      delta: { stop_reason: typeof reply === "string" ? "end_turn" : "tool_use" },
      usage,
    },
    { type: "message_stop" },
  ];
}

function openAiEvents(reply: Reply): Json[] {
  const response = { id: newId("resp") };
  const items =
    typeof reply === "string"
      ? [{ type: "message", role: "assistant", content: [{ type: "output_text", text: reply }] }]
      : reply.map(({ input, ...tool }) => ({
          type: "function_call",
          call_id: newId("call"),
          arguments: JSON.stringify(input),
          ...tool,
        }));
  return [
    { type: "response.created", response },
    ...items.map((item) => ({ type: "response.output_item.done", item })),
    { type: "response.completed", response },
  ];
}

/** By the path that a client posts to. */
export const WIRES: Readonly<Record<string, Wire>> = {
  "/v1/messages": {
    messages: (request) => request.messages,
    isFromModel: ({ role }) => role === "assistant",
    events: anthropicEvents,
  },
  "/v1/responses": {
    messages: (request) => request.input,
    isFromModel: ({ role, type }) => role === "assistant" || type === "function_call",
    events: openAiEvents,
  },
};
