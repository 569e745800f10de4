import { compactRow, listEscalations } from "@watchbill/escalations/legacy/list";
import { locateQueue, type QueueOptions } from "@watchbill/escalations/store/locate";
import { otherQueues } from "@watchbill/escalations/store/other-queues";
import { scanHeadlines } from "@watchbill/escalations/store/read";
import { lines, type Outcome, report, warn } from "@watchbill/shared/cli";
import { counted, oneLine } from "@watchbill/shared/text";
import { describeList } from "../describe.ts";

interface Options extends QueueOptions {
  taskId?: string;
  level?: number;
  agentRole?: string;
  status?: string;
  compact?: boolean;
  ids?: boolean;
}

export async function run(options: Options): Promise<Outcome> {
  const { status = "pending", taskId, level, agentRole } = options;
  const queue = await locateQueue(options);
  const records = listEscalations(queue, {
    status,
    task_id: taskId,
    level,
    agent_role: agentRole,
    compact: options.compact || options.ids,
  });
  for (const other of otherQueues(queue, options)) {
    const left = scanHeadlines(other).records.length;
    if (left > 0)
      warn(`this project also has ${counted(left, "pending record")} in --queue-dir ${other.dir}`);
  }
  if (options.ids) {
    const ids = records.map(({ id }) => id);
    return { output: lines(ids.map(oneLine), ids) };
  }
  return {
    output: report(options.compact ? records.map(compactRow) : records, (terminal) =>
      records.length > 0
        ? describeList(records, terminal, Date.now())
        : oneLine(`Nothing to list in ${queue.dir}.`),
    ),
  };
}
