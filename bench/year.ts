// A year of use, as the first release left it: an archive, spent locks, receipts, preparations and closed decisions.
import { basename } from "node:path";
import { indentedJson, spacedJson } from "@watchbill/shared/json";
import { decisionSchema } from "@watchbill/shared/schemas/decision";
import { escalationSchema } from "@watchbill/shared/schemas/escalation";
import { preparationSchema } from "@watchbill/shared/schemas/preparation";
import { DAY, formatDate, formatTimestamp } from "@watchbill/shared/time";
import { readableName } from "@watchbill/storage/interface/ids";
import { preparation } from "@watchbill/testkit/preparations";
import type { Sandbox } from "@watchbill/testkit/sandbox";

const PROJECTS = 30;
export const CLOSED = 5000;

/** The box's own project is one of the thirty. */
export function fillYear(box: Sandbox): void {
  const others = Array.from({ length: PROJECTS - 1 }, (_, index) => box.repository({}, `../project${index}`));
  const preparations: object[] = [];
  for (const [first, root] of [box.project, ...others].entries()) {
    const queue = `${box.fleet}/queues/${readableName(root)}`;
    const entry = { queue_dir: queue, project_root: root };
    box.write({ [`known-queues/${readableName(queue)}.json`]: entry }, box.fleet);
    let number = 0;
    for (let overall = first; overall < CLOSED; overall += PROJECTS) {
      const id = `esc-ask-${++number}`;
      writeClosed(box, entry, id, overall);
      preparations.push(preparationSchema.parse(preparation(["esc", queue, id])));
    }
    box.write({ "esc-ask.seq": `${number}`, "esc-ask.seq.json.lock": "", ".asks/lock": "" }, queue);
  }
  box.write({ "sitting/preparation.json": { preparations } }, box.fleet);
}

function writeClosed(
  box: Sandbox,
  { queue_dir: queue, project_root: root }: { queue_dir: string; project_root: string },
  id: string,
  overall: number,
): void {
  const closedAt = Date.now() - Math.round(DAY + 364 * DAY * (1 - overall / CLOSED));
  const time = formatTimestamp(closedAt);
  const record = escalationSchema.parse({
    id,
    task_id: "ask",
    agent_role: "agent",
    severity: "blocking",
    category: "question",
    summary: `May migration ${overall} rename column ${overall % 97} of table ${overall % 89}?`,
    detail: "Two reports still read it by its old name. ".repeat(10),
    options: ["Yes", "No"],
    level: 2,
    worktree: root,
    timestamp: time,
    status: "resolved",
    resolution: "A: Yes",
    resolved_at: time,
    resolved_by: "interactive",
  });
  const archived = `archive/${formatDate(closedAt)}/${id}.json`;
  box.write({ [archived]: indentedJson(record), [`${id}.json.lock`]: "" }, queue);
  // Only an ask with a key left a receipt.
  if (overall % 7 === 0) {
    const receipt = {
      worktree: root,
      fingerprint: `${overall}`.padStart(64, "0"),
      keyed: true,
      asked_at: time,
    };
    box.write({ [`.asks/${id}.collected`]: receipt }, queue);
  }
  const decision = decisionSchema.parse({
    id: `${basename(root)}-q0123456789-${id}`,
    project: basename(root),
    text: record.summary,
    filed_at: time,
    escalation_id: id,
    state: "answered",
    severity: "blocking",
    escalations_dir: queue,
    closing_evidence: `The operator answered in a sitting at ${time}.\n\nA: Yes`,
    closed_at: time,
  });
  const file = `decisions/${decision.id}.json`;
  box.write({ [file]: spacedJson(decision), [`${file}.lock`]: "" }, box.fleet);
}
