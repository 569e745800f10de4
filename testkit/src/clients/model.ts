import { randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { until } from "../child.ts";
import { type Reply, type ToolCall, WIRES } from "./wire.ts";

export interface ModelRequest {
  /** The whole body. */
  body: string;
  /** Every text that has been added since the model last spoke, such as the results of its calls. */
  news: string;
  reply: (reply: Reply) => void;
}

/** One conversation, in which the test plays the model. */
export class Conversation {
  /** Give this to the client. It is how the conversation's requests are known. */
  readonly prompt: string = `Start task ${randomUUID()}`;
  readonly unanswered: ModelRequest[] = [];

  /** The request that the client is waiting on, once there is one. */
  request(): Promise<ModelRequest> {
    return until(() => this.unanswered[0]);
  }

  async reply(reply: Reply): Promise<void> {
    (await this.request()).reply(reply);
    this.unanswered.shift();
  }

  /** Calls tools, and gives what the next request says of them. */
  async call(...calls: ToolCall[]): Promise<string> {
    await this.reply(calls);
    return (await this.request()).news;
  }
}

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/** A stand-in for both clients' model servers. */
export class ScriptedModel {
  readonly #conversations: Conversation[] = [];

  converse(): Conversation {
    const conversation = new Conversation();
    this.#conversations.push(conversation);
    return conversation;
  }

  async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const wire = WIRES[request.url?.replace(/\?.*/, "") ?? ""];
    if (wire === undefined || request.method !== "POST") return void response.writeHead(404).end();
    const body = await text(request);
    const parsed = JSON.parse(body);
    const messages = wire.messages(parsed);
    const reply = (said: Reply): void => {
      const events = wire
        .events(said)
        .map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
      response.writeHead(200, { "content-type": "text/event-stream" }).end(events.join(""));
    };
    const given = JSON.stringify(messages.filter((message) => !wire.isFromModel(message)));
    const conversation = this.#conversations.find(({ prompt }) => given.includes(prompt));
    // A client also asks for titles and the like, with no tools.
    if (conversation === undefined || !parsed.tools?.length) return reply("Untitled");
    const news = textsIn(messages.slice(messages.findLastIndex(wire.isFromModel) + 1)).join("\n");
    conversation.unanswered.push({ body, news, reply });
  }
}
