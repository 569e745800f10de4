import { againstNode, type Case, type Figure } from "../measure.ts";
import { askMany, saveFleet, startMcpServer, startSession, timeAsk } from "../questions.ts";

const OPEN = 5;

export const measure: Case = async (box) => {
  startSession(box);
  await askMany(box, OPEN);
  const restore = saveFleet(box);
  const figures: Figure[] = [];
  for (const program of ["watchbill", "escalation-queue"]) {
    const sample = (): number => {
      restore();
      return timeAsk(box, program);
    };
    figures.push(await againstNode(box, `${program} ask`, 2, sample));
  }
  const server = await startMcpServer(box);
  try {
    return [
      ...figures,
      await againstNode(box, "ask_human, on a running MCP server", undefined, server.ask, 21),
    ];
  } finally {
    await server.close();
  }
};
