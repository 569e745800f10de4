// 300 agents that each block in `ask --wait`, all answered by one call.
import type { Child, Finished } from "@watchbill/testkit/child";
import { againstNode, type Case, type Figure, timeAsync, timeCommand } from "../measure.ts";
import { askArguments, showBrief } from "../questions.ts";

const AGENTS = 300;

export const measure: Case = async (box) => {
  box.repository();
  const agents: Child[] = [];
  const asking = await timeAsync(() => {
    for (let agent = 0; agent < AGENTS; agent++) {
      const env = { CLAUDE_CODE_SESSION_ID: `agent-${agent}` };
      agents.push(box.start("watchbill", [...askArguments(), "--wait"], { env }));
    }
    return Promise.all(agents.map((agent) => agent.printed(/^esc-\S+\n/m)));
  });
  const sample = (): number => timeCommand(box, ["watchbill"], { prints: /^### 300\b/m });
  const brief = await againstNode(box, "300 waiting: brief", undefined, sample, 5);
  showBrief(box);
  const answering = await timeAsync(async () => {
    const answer = box.run("watchbill", ["answer", `1-${AGENTS}=A`]);
    const ends = await Promise.all([answer.then(throwIfFailed), ...agents.map(({ finished }) => finished)]);
    ends.forEach(throwIfFailed);
  });
  const each = (work: string, total: number): Figure => ({ ...brief, work, value: total / AGENTS });
  return [
    each("300 waiting: all ask at once, for each", asking),
    brief,
    each("300 waiting: from one answer to the last exit, for each", answering),
  ];
};

function throwIfFailed(end: Finished): Finished {
  if (end.exitCode !== 0) throw new Error(`a call ended with ${end.exitCode}: ${end.stderr}`);
  return end;
}
