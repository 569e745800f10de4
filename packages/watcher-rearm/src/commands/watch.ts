import { dirname } from "node:path";
import {
  defaultExcludeFile,
  type Escalation,
  ensureExcludeFile,
  ensureQueue,
  locateQueue,
  type Queue,
  type QueueOptions,
} from "@watchbill/escalations";
import { checkTopicUrl } from "@watchbill/push/ntfy/topic";
import { lines, note, type Outcome, warn } from "@watchbill/shared/cli";
import { EXIT, messageOf } from "@watchbill/shared/errors";
import { canonicalPath, hasEntries } from "@watchbill/shared/files";
import { printableJson } from "@watchbill/shared/json";
import { counted, oneLine } from "@watchbill/shared/text";
import { SECOND } from "@watchbill/shared/time";
import { mayInclude, watchFolders } from "@watchbill/shared/watch";
import { openLeases } from "@watchbill/storage/leases";
import { Exclusions } from "../exclusions.ts";
import { Lookout } from "../lookout.ts";
import { markOutcomeOnExit } from "../outcome-marker.ts";
import { pushEscalation } from "../push.ts";
import { rehearse } from "../rehearse.ts";
import type { Filter } from "../waking.ts";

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
  const queue = await locateQueue(options);
  const excludeFile = canonicalPath(options.excludeFile || defaultExcludeFile(queue, options.level));
  if (options.check) return describe(queue, excludeFile, options);

  const record = await watch(queue, excludeFile, options);
  if (record === undefined) return { exitCode: EXIT.timedOut };
  return {
    output: lines([printableJson(record, 2)], record),
    afterwards: () => (ntfyUrl ? pushEscalation(ntfyUrl, record) : undefined),
  };
}

function describe({ dir }: Queue, excludeFile: string, { level, timeout }: Options): Outcome {
  const facts = `queue-dir=${dir} level=${level ?? "<all>"} timeout=${timeout} exclude-file=${excludeFile}`;
  const value = { queue_dir: dir, level: level ?? null, timeout, exclude_file: excludeFile };
  return { output: lines([oneLine(`${PREFIX} would watch ${facts}`)], value) };
}

async function watch(queue: Queue, excludeFile: string, options: Options): Promise<Escalation | undefined> {
  const say = options.quiet ? (): void => {} : note;
  const lease =
    options.lease === undefined
      ? undefined
      : new (await import("../kept-lease.ts")).KeptLease(await openLeases(), options.lease);
  say(`${PREFIX} level=${options.level ?? "<all>"} exclude-file=${excludeFile}`);
  say(`${PREFIX} to leave an escalation pending without waking for it, append its id to that file`);
  await lease?.keep();
  createIfMissing(queue, excludeFile);

  const exclusions = new Exclusions(excludeFile);
  exclusions.add(options.excludeId ?? []);
  const lookout = new Lookout(queue, options, exclusions);
  const hidden = options.baseline ? lookout.takeBaseline() : [];
  if (hidden.length > 0) {
    warn(`--baseline hides ${counted(hidden.length, "pending escalation")}: ${hidden.join(" ")}`);
  }

  const folders = [queue.dir, dirname(excludeFile), ...(lease ? [lease.topic.source] : [])];
  rehearse();
  let armed = false;
  for await (const changes of watchFolders(folders, {
    timeout: options.timeout * SECOND,
    signal: lease?.lost,
    onPolling: (folder, reason) => warn(`checking ${folder} once a second instead of watching it: ${reason}`),
  })) {
    if (!armed) say("WATCHER_REARM_ARMED");
    armed = true;
    if (lease && mayInclude(changes, `${lease.topic.source}/${lease.topic.key}`)) await lease.verify();
    const record = await lookout.look(changes);
    if (record !== undefined) return record;
  }
  lease?.lost.throwIfAborted();
  return undefined;
}

// The watch needs neither, so a full or read-only disk does not stop it.
function createIfMissing(queue: Queue, excludeFile: string): void {
  try {
    if (!hasEntries(queue.dir)) ensureQueue(queue);
    ensureExcludeFile(excludeFile);
  } catch (error) {
    warn(`watching without creating ${excludeFile}: ${messageOf(error)}`);
  }
}
