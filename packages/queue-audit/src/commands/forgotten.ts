import { basename } from "node:path";
import { openRegistry } from "@watchbill/decision-registry";
import { sendPush } from "@watchbill/push/ntfy/publish";
import { checkTopicUrl, redactTopicUrl } from "@watchbill/push/ntfy/topic";
import { pushedSince } from "@watchbill/push/other-senders";
import { note, type Outcome, report, type Terminal, warn } from "@watchbill/shared/cli";
import { EXIT, messageOf } from "@watchbill/shared/errors";
import { remindersSchema } from "@watchbill/shared/schemas/audit";
import { keyText } from "@watchbill/shared/schemas/preparation";
import { settingsPath } from "@watchbill/shared/settings";
import { counted, ellipsize } from "@watchbill/shared/text";
import { HOUR } from "@watchbill/shared/time";
import { type Context, openContext, type Queue } from "@watchbill/storage";
import { attentionOn, type Fleet, surveyFleet } from "../forgotten/attention.ts";
import { type Forgotten, findNeglected, REASONS, unreadableItem } from "../forgotten/neglect.ts";
import { afterPushing, ageOf, byUrgency, dueItems, reminderFor } from "../forgotten/reminder.ts";
import { distinct, everyQueue } from "../queues.ts";
import { withMemory } from "../store/memory.ts";

interface Options {
  olderThan?: number;
  repeatAfter?: number;
  queueDir?: string[];
  ntfyUrl?: string;
  push: boolean;
}

interface Delivery {
  pushed: number;
  error?: string;
}

export async function run(options: Options): Promise<Outcome> {
  const { olderThan = 4 * HOUR, repeatAfter = olderThan } = options;
  const context = await openContext();
  const registry = openRegistry(context);
  const topic = options.push ? topicOf(options.ntfyUrl, registry.settings.ntfy_url) : undefined;
  const named = options.queueDir?.map((queueDir) => context.storage.queues.locate({ queueDir }));
  const queues =
    named === undefined ? await everyQueue(context, registry) : distinct(await Promise.all(named));

  const now = context.now();
  const fleet = await surveyFleet(context, registry, queues);
  const found = await Promise.all(queues.map((queue) => inspect(queue, fleet, olderThan, now)));
  const items = found.flat().sort(byUrgency);
  const delivery =
    topic === undefined || items.length === 0
      ? { pushed: 0 }
      : await remind(context, items, topic, repeatAfter);
  if (delivery.error !== undefined) note(`error: ${delivery.error}`);
  return {
    output: report({ queues: queues.map(({ id }) => id), forgotten: items, ...delivery }, (terminal) =>
      summarise(items, queues.length, delivery, terminal),
    ),
    exitCode: delivery.error === undefined ? EXIT.done : EXIT.failed,
  };
}

function topicOf(given: string | undefined, saved: string | undefined): string | undefined {
  if (given !== undefined) return checkTopicUrl("--ntfy-url", given);
  return saved ? checkTopicUrl(`ntfy_url in ${settingsPath()}`, saved) : undefined;
}

async function inspect(queue: Queue, fleet: Fleet, olderThan: number, now: number): Promise<Forgotten[]> {
  const unreadable = (path: string, reason: string): Forgotten => {
    warn(reason);
    return unreadableItem(queue, basename(path, ".json"), reason);
  };
  try {
    const scan = await queue.pending();
    const neglected = findNeglected(
      queue,
      scan.records,
      await attentionOn(queue, fleet, warn),
      olderThan,
      now,
    );
    return [...neglected, ...scan.unreadable.map(({ path, reason }) => unreadable(path, reason))];
  } catch (error) {
    return [unreadable(queue.id, messageOf(error))];
  }
}

/** The push comes before the note of it, so a failure in between repeats a reminder and never loses one. */
async function remind(
  context: Context,
  items: readonly Forgotten[],
  topic: string,
  period: number,
): Promise<Delivery> {
  let pushed = 0;
  try {
    const recent = await pushedSince(context, topic, context.now() - period);
    const unheard = items.filter(({ queue_dir, id }) => !recent.has(keyText(["esc", queue_dir, id])));
    await withMemory("reminders", remindersSchema, async ({ last = { pushed_at: {} }, save }) => {
      const due = dueItems(unheard, last, period, Date.now());
      if (due.length === 0) return;
      await sendPush(topic, reminderFor(due));
      pushed = due.length;
      save(afterPushing(due, last, period, Date.now()));
    });
    return { pushed };
  } catch (error) {
    const what = pushed > 0 ? "will be repeated" : `to ${redactTopicUrl(topic)} was not sent`;
    return { pushed, error: `the reminder ${what}: ${messageOf(error)}` };
  }
}

function summarise(
  items: readonly Forgotten[],
  queues: number,
  { pushed }: Delivery,
  terminal: Terminal,
): string {
  const where = `in ${counted(queues, "queue")}`;
  if (items.length === 0) return terminal.colour.green(`No forgotten questions ${where}.`);
  const rows = items.map((item) => [
    item.project ?? basename(item.queue_dir),
    item.id,
    terminal.severity(item.severity),
    ageOf(item),
    [...item.reasons, ...(item.pin === null ? [] : ["pinned"])].join(", "),
    ellipsize(item.summary, 200),
  ]);
  const legend = [...new Set(items.flatMap(({ reasons }) => reasons))].map(
    (reason) => `${reason}: ${REASONS[reason]}`,
  );
  return [
    terminal.table(["Project", "Id", "Severity", "Age", "Why", "Summary"], rows),
    terminal.colour.dim(`\n${legend.join("\n")}`),
    `${counted(items.length, "forgotten question")} ${where}; ${pushed} pushed.`,
  ].join("\n");
}
