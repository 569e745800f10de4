// Who is behind an MCP call. A server's own environment and folder are those of its start, so whatever
// the call itself says comes first.
import { isAbsolute } from "node:path";
import type { FiledQuestion } from "@watchbill/escalations/asking/find";
import { UsageError } from "@watchbill/shared/errors";
import { findProjectRoot } from "@watchbill/shared/project/root";
import { type Asker, askerFrom, askerFromShell } from "@watchbill/shared/session/asker";
import type { Context, Queue } from "@watchbill/storage";
import * as z from "zod/mini";
import { findCallersQuestion } from "../find-question.ts";
import { type Call, optional } from "./tool.ts";

interface Given {
  escalation_id?: string;
  worktree?: string;
  caller?: { session_id: string; cwd?: string; agent_id?: string | null };
}

export const callerParameters: {
  [Name in "worktree" | "caller"]: z.ZodMiniOptional<z.ZodMiniType<NonNullable<Given[Name]>>>;
} = {
  worktree: optional(z.string(), "The absolute path of the folder that you work in. Needed over HTTP"),
  caller: optional(
    z.object({ session_id: z.string(), cwd: z.optional(z.string()), agent_id: z.nullish(z.string()) }),
    "Leave this out: your client fills it in",
  ),
};

/** Where each connection asked each open question from, for a client that names its folder only when it asks. */
const askedFrom = new Map<string, string>();

const needsWorktree = (): UsageError =>
  new UsageError("give worktree, the absolute path of the folder that you work in");

export function rememberFolder({ record }: FiledQuestion, { caller }: Context, call: Call): void {
  askedFrom.set(`${call.connection} ${record.id}`, caller.worktree);
}

function identify({ escalation_id, worktree, caller }: Given, call: Call): Asker | undefined {
  const { local, meta } = call;
  const cwd =
    worktree ?? caller?.cwd ?? askedFrom.get(`${call.connection} ${escalation_id}`) ?? local?.folder;
  if (cwd === undefined) return undefined;
  if (!isAbsolute(cwd)) throw needsWorktree();
  const thread = typeof meta.threadId === "string" && meta.threadId !== "" ? meta.threadId : undefined;
  const asker = thread
    ? askerFrom("codex", { session_id: thread, cwd }, process.env)
    : caller && askerFrom("claude-code", { ...caller, cwd }, process.env);
  // Over HTTP, our environment and our parents are not the client's.
  if (local === undefined) return { ...(asker ?? askerFromShell({}, cwd)), pid: null };
  return asker ?? askerFromShell(process.env, cwd);
}

/** The caller's context, and its queue: the server's, unless the session has moved to another project. */
export async function openForCaller(given: Given, call: Call): Promise<{ context: Context; queue: Queue }> {
  const caller = identify(given, call);
  if (caller === undefined) throw needsWorktree();
  const { queueDir, projectRoot } = call.queueOptions;
  const follows = call.local !== undefined && (queueDir ?? projectRoot) === undefined;
  const queue = follows
    ? await call.context.storage.queues.locate({
        projectRoot: findProjectRoot(undefined, given.caller?.cwd ?? call.local?.folder),
      })
    : call.queue;
  const { storage, now, warn } = call.context;
  return { context: { storage, now, warn, caller }, queue };
}

export async function findForCall(
  given: Given & { escalation_id: string },
  call: Call,
): Promise<{ context: Context; question: FiledQuestion }> {
  const isKnown = identify(given, call) !== undefined;
  const { context, queue } = await openForCaller(isKnown ? given : { ...given, worktree: "/" }, call);
  const question = await findCallersQuestion(context, queue, call.queueOptions, given.escalation_id);
  // An answer that is handed over but not collected would be used a second time.
  if (!isKnown && !question.isOwn && question.ask?.collected === null) throw needsWorktree();
  return { context, question };
}
