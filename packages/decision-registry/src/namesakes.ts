import { queueAt } from "@watchbill/escalations";

/** Whether two queues belong to different projects that happen to have the same name. */
export async function areNamesakes(oneQueue: string, otherQueue: string): Promise<boolean> {
  const [one, other] = await Promise.all([queueAt(oneQueue), queueAt(otherQueue)]);
  return one.project === other.project && one.projectRoot !== other.projectRoot;
}
