import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { identityBlock } from "@watchbill/escalations/orchestrator/identity";
import { SECOND } from "@watchbill/shared/time";
import { version } from "../../package.json";
import { askingTools } from "./asking-tools.ts";
import { filingTools } from "./filing-tools.ts";
import { readingTools } from "./reading-tools.ts";
import { rulingTools } from "./ruling-tools.ts";
import { errorResult, type Session } from "./tool.ts";

// Codex passes on only the first line.
const INSTRUCTIONS = [
  "When you need a person's decision, approval or knowledge to go on, call ask_human instead of guessing or ending your turn with a question, then wait_for_answer until it is answered.",
  "Ask before anything destructive or hard to undo that you were not told to do. Do not ask what you can find out yourself.",
  "The person has none of your context: ask one whole question, with options and the one that you recommend.",
  "Read the reply's `question`, which is the wording that was answered, and its `resolution`. A timeout or a dismissal is never a yes.",
  "Carry on with other work while you wait. If the question stops mattering, call withdraw_question.",
].join("\n");

/** Clients give up on a call that stays silent for a minute. */
const PROGRESS_INTERVAL = 20 * SECOND;

export function createMcpServer(session: Session): Server {
  const tools = [...askingTools, ...filingTools, ...readingTools, ...(session.worker ? [] : rulingTools)];
  const server = new Server(
    { name: "escalation-queue", version },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: tools.map(({ listing }) => ({
      ...listing,
      description: `${listing.description}\n\n${identityBlock(session.queue)}`,
    })),
  }));
  server.setRequestHandler(
    CallToolRequestSchema,
    async ({ params }, { requestId, signal, sendNotification }) => {
      const tool = tools.find(({ listing }) => listing.name === params.name);
      if (tool === undefined) return errorResult(`Tool ${params.name} not found`);
      const progressToken = params._meta?.progressToken;
      let progress = 0;
      const ticker = setInterval(() => {
        if (progressToken === undefined) return;
        const tick = { progressToken, progress: ++progress };
        sendNotification({ method: "notifications/progress", params: tick }).catch(() => {});
      }, PROGRESS_INTERVAL);
      return tool
        .call(params.arguments ?? {}, {
          ...session,
          meta: params._meta ?? {},
          signal: AbortSignal.any([signal, session.ended]),
          replied: () => session.replyTo(requestId, signal),
        })
        .finally(() => clearInterval(ticker));
    },
  );
  return server;
}
