import { jsonLine, type Outcome } from "@watchbill/shared/cli";
import { checkName } from "@watchbill/shared/limits";
import { slotsLeft, withCharge } from "../ledger.ts";
import type { TaskOptions } from "../options.ts";
import { loadPolicy } from "../policy.ts";
import { findProject } from "../store/project.ts";
import { updateState } from "../store/state.ts";

export async function run(options: TaskOptions): Promise<Outcome> {
  const taskId = checkName("--task-id", options.taskId);
  const projectRoot = findProject(options);
  const { cap } = await loadPolicy(projectRoot, options);
  return updateState(projectRoot, ({ state, fault }, save) => {
    if (state === undefined) return refuse(fault);
    const now = options.now ?? Date.now();
    const slots = slotsLeft(state, cap, now);
    if (slots === 0) return refuse("cap exceeded");
    save(withCharge(state, taskId, now));
    return { output: jsonLine({ charged: true, remaining: slots - 1 }) };
  });
}

function refuse(reason: string): Outcome {
  return { output: jsonLine({ charged: false, remaining: 0, reason }) };
}
