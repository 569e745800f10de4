const tasks = new Set<() => Promise<void>>();

/** Runs `task` once the verb has printed its result or its error. Returns what cancels that. */
export function beforeExit(task: () => Promise<void>): () => void {
  tasks.add(task);
  return () => tasks.delete(task);
}

export async function runExitTasks(): Promise<void> {
  // A set's loop also reaches the tasks that earlier ones add.
  for (const task of tasks) await task();
}
