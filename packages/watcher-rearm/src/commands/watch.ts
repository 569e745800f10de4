import { excludeList } from "@watchbill/escalations/exclusions";
import { followQueues } from "@watchbill/escalations/follow";
import { checkTopicUrl } from "@watchbill/push/ntfy/topic";
import { lines, note, type Outcome, warn } from "@watchbill/shared/cli";
import { EXIT, messageOf } from "@watchbill/shared/errors";
import { printableJson } from "@watchbill/shared/json";
import { counted, oneLine } from "@watchbill/shared/text";
import { SECOND } from "@watchbill/shared/time";
import {
  type Context,
  isUnreachable,
  mayInclude,
  openContext,
  type Queue,
  type QueueOptions,
  type StoredText,
} from "@watchbill/storage";
import { Exclusions } from "../exclusions.ts";
import { markOutcomeOnExit } from "../outcome-marker.ts";
import type { Fired } from "../push.ts";
import { rehearse } from "../rehearse.ts";
import { QueueScanner } from "../scanner.ts";
import type { Filter } from "../waking.ts";
import { warnOnce } from "../warn-once.ts";

interface Options extends QueueOptions, Filter {
  timeout: number;
  excludeFile?: string;
  excludeId?: string[];
  baseline?: boolean;
  lease?: string;
  ntfyUrl?: string;
  quiet?: boolean;
  check?: boolean;
}

/** Prompts look for this name at the start of the opening lines. */
const PREFIX = "watcher-rearm.sh:";

export async function run(options: Options): Promise<Outcome> {
  if (!options.check) markOutcomeOnExit(options.quiet === true);
  const ntfyUrl = options.ntfyUrl && checkTopicUrl("--ntfy-url", options.ntfyUrl);
  const context = await openContext({ warn: warnOnce });
  const queue = await context.storage.queues.locate(options);
  if (options.check) return describe(queue, listOf(context, queue, options).location, options);

  const fired = await watch(context, queue, options);
  if (fired === undefined) return { exitCode: EXIT.timedOut };
  return {
    output: lines([printableJson(fired.record, 2)], fired.record),
    afterwards: async () => {
      if (ntfyUrl) await (await import("../push.ts")).pushEscalation(context, ntfyUrl, fired);
    },
  };
}

function describe({ id: dir }: Queue, excludeFile: string, { level, timeout }: Options): Outcome {
  const facts = `queue-dir=${dir} level=${level ?? "<all>"} timeout=${timeout} exclude-file=${excludeFile}`;
  const value = { queue_dir: dir, level: level ?? null, timeout, exclude_file: excludeFile };
  return { output: lines([oneLine(`${PREFIX} would watch ${facts}`)], value) };
}

function listOf({ storage }: Context, queue: Queue, { excludeFile, level }: Options): StoredText {
  return excludeFile ? storage.textAt(excludeFile) : excludeList(queue, level);
}

async function watch(context: Context, first: Queue, options: Options): Promise<Fired | undefined> {
  const say = options.quiet ? (): void => {} : note;
  const lease =
    options.lease === undefined
      ? undefined
      : new (await import("../kept-lease.ts")).KeptLease(context.storage.leases, options.lease);
  const list = listOf(context, first, options);
  say(`${PREFIX} level=${options.level ?? "<all>"} exclude-file=${list.location}`);
  say(`${PREFIX} to leave an escalation pending without waking for it, append its id to that file`);
  await lease?.keep();
  await createIfMissing(first, list);

  const scanners = new Map<Queue, QueueScanner>();
  const scannerOf = (queue: Queue): QueueScanner => {
    const known = scanners.get(queue);
    if (known !== undefined) return known;
    if (queue !== first) warn(`the project now files to ${queue.id}, so that is watched too`);
    const exclusions = new Exclusions(listOf(context, queue, options));
    exclusions.add(options.excludeId ?? []);
    const scanner = new QueueScanner(queue, options, exclusions);
    scanners.set(queue, scanner);
    return scanner;
  };
  const hidden = options.baseline ? await scannerOf(first).takeBaseline() : [];
  if (hidden.length > 0) {
    warn(`--baseline hides ${counted(hidden.length, "pending escalation")}: ${hidden.join(" ")}`);
  }

  rehearse();
  let armed = false;
  for await (const { queues, changes } of followQueues(context, first, {
    queueDir: options.queueDir,
    topicsOf: (queue) => [listOf(context, queue, options).topic, ...(lease ? [lease.topic] : [])],
    timeout: options.timeout * SECOND,
    signal: lease?.lost,
    onPolling: (folder, reason) => warn(`checking ${folder} once a second instead of watching it: ${reason}`),
  })) {
    if (!armed) say("WATCHER_REARM_ARMED");
    armed = true;
    if (lease && mayInclude(changes, lease.topic)) await lease.verify();
    for (const queue of queues) {
      const record = await scannerOf(queue).find(changes).catch(unlessUnreachable);
      if (record !== undefined) return { queue, record };
    }
  }
  lease?.lost.throwIfAborted();
  return undefined;
}

// The watch looks again once the database is back.
function unlessUnreachable(error: unknown): undefined {
  if (!isUnreachable(error)) throw error;
  warnOnce(`still watching: ${messageOf(error)}`);
}

// The watch needs neither, so a full or read-only disk does not stop it.
async function createIfMissing(queue: Queue, list: StoredText): Promise<void> {
  try {
    if (!(await queue.exists())) await queue.ensure();
    await list.update((text) => text ?? "");
  } catch (error) {
    warn(`watching without creating ${list.location}: ${messageOf(error)}`);
  }
}
