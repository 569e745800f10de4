import { ellipsize, oneLine } from "@watchbill/shared/text";
import { indexBy } from "../keys.ts";
import type { Item, Question, Sitting } from "../model.ts";
import { citedEscalations } from "../rules/citations.ts";
import type { Stores } from "./stores.ts";

const GLOSS_LENGTH = 120;

/** Explains cited ids. A queue's archive is walked once, and only if something in it is asked for. */
export function glossary(items: readonly Item[], { views, evidence }: Stores): Sitting["gloss"] {
  const unfetched = indexBy(items, ({ queueDir }) => (queueDir === null ? [] : [queueDir]));

  const escalation = ({ queueDir }: Question, id: string): string => {
    const view = views.get(queueDir ?? "");
    if (view === undefined) return "no gloss: the item has no queue";
    view.fetch(unfetched.get(view.queue.dir)?.flatMap(citedBy) ?? []);
    unfetched.delete(view.queue.dir);
    return view.find(id)?.summary ?? `no gloss: ${view.hides(id) ? "unreadable" : "not in this queue"}`;
  };
  const task = (item: Question, id: string): string => {
    const { tasks } = evidence.at(item);
    if (!("byId" in tasks)) return "no gloss: no readable task store";
    const found = tasks.byId.get(id);
    return found ? `${found.title}, ${found.status}` : "no gloss: no such task";
  };
  return (item, kind, id) =>
    ellipsize(oneLine((kind === "task" ? task : escalation)(item, id)), GLOSS_LENGTH);
}

function citedBy({ summary, detail, options, preparation, probes, ruledMembers }: Item): string[] {
  const texts = [...options.map(({ text }) => text), ...probes.map(({ evidence }) => evidence)];
  const rulings = ruledMembers.map(({ resolution }) => resolution);
  return [summary, detail, ...texts, ...rulings, JSON.stringify(preparation ?? "")].flatMap(citedEscalations);
}
