import { messageOf } from "@watchbill/shared/errors";
import type { Context } from "./context.ts";
import type { WatchOptions } from "./interface/changes.ts";
import { isUnreachable } from "./interface/results.ts";

/** For a caller that is waiting anyway: runs `action`, and again when a database that was down is back. */
export async function onceReachable<Result>(
  { storage, warn }: Context,
  action: () => Promise<Result>,
  options: WatchOptions = {},
): Promise<Result> {
  let failure: unknown;
  const attempt = (): Promise<[Result] | undefined> =>
    action().then(
      (result) => [result],
      (error: unknown) => {
        if (!isUnreachable(error) || options.timeout === 0) throw error;
        if (failure === undefined) warn(`${messageOf(error)}; still waiting`);
        failure = error;
        return undefined;
      },
    );
  const first = await attempt();
  if (first) return first[0];
  for await (const _changes of storage.changes([storage.queues.topic], options)) {
    const next = await attempt();
    if (next) return next[0];
  }
  throw failure;
}
