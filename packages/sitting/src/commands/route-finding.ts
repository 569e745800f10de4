import { findingPayload } from "@watchbill/questions/answers/payloads";
import { jsonLine, type Outcome, textOrStdin } from "@watchbill/shared/cli";
import { findProjectRoot } from "@watchbill/shared/project/root";
import { DEFAULT_TAG, openTasksDb } from "@watchbill/shared/tasks-db";
import { ellipsize, oneLine } from "@watchbill/shared/text";

interface Options {
  taskId: string;
  escalationId: string;
  text: string;
  projectRoot?: string;
}

const TITLE_LENGTH = 100;

export async function run({ taskId, escalationId, ...options }: Options): Promise<Outcome> {
  const projectRoot = findProjectRoot(options.projectRoot);
  const text = await textOrStdin(options.text);
  const taskStatus = (await openTasksDb(projectRoot))
    .find(taskId)
    .find(({ tag }) => tag === DEFAULT_TAG)?.status;
  const title = ellipsize(oneLine(text), TITLE_LENGTH);
  return { output: jsonLine(findingPayload({ text, title, projectRoot, taskId, taskStatus, escalationId })) };
}
