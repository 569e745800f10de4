import { type Comment, hasName, type Issue } from "@watchbill/github/shapes";
import { WatchbillError } from "@watchbill/shared/errors";
import { Refusal } from "../errors.ts";
import type { Item } from "../item.ts";
import { without } from "../labels.ts";

export interface Edit {
  labels: string[];
  add: string[];
  remove: string[];
  close: boolean;
}

const MOST_EDITS = 2;

/** Undefined if the issue is as wanted already. */
export function editBetween(issue: Issue, labels: string[], closed: boolean = false): Edit | undefined {
  const [add, remove] = [without(labels, issue.labels), without(issue.labels, labels)];
  const close = closed && issue.state === "open";
  return add.length + remove.length > 0 || close ? { labels, add, remove, close } : undefined;
}

/** GitHub would create a label that does not exist, typos included. */
export async function checkLabelsExist({ repo }: Item, edit: Edit | undefined): Promise<void> {
  const missing = edit?.add.length ? without(edit.add, await repo.labels()) : [];
  if (missing.length === 0) return;
  throw new Refusal("label_missing", `${repo.name} has no label "${missing.join('" or "')}"`, {
    hint: "`attend-queue setup --create-labels` creates the queue's own labels, and `gh label create` any other.",
  });
}

/**
 * An edit that never landed and one that somebody has undone leave the same item. Only the timeline
 * tells them apart: the second touches something that has changed since the decision was recorded.
 */
export async function checkUndoesNothing(
  { id, repo, number }: Item,
  edit: Edit,
  recorded: Comment,
): Promise<void> {
  const events = await repo.timeline(number);
  const place = events.findIndex((entry) => entry.event === "commented" && entry.id === recorded.id);
  const since =
    place === -1
      ? events.filter(({ created_at }) => (created_at ?? "") > recorded.created_at)
      : events.slice(place);
  const touched = [...edit.add, ...edit.remove];
  if (!since.some(({ event, label }) => (label ? hasName(touched, label) : edit.close && event === "closed")))
    return;
  throw new Refusal("changed_since", `${id} has been changed since this was decided: ${recorded.html_url}`, {
    hint: "Read what has happened since. To decide it again all the same, say why in a new --body.",
  });
}

/**
 * Sets the labels in one request, and reads them back. That request replaces the whole set and cannot
 * be made conditional, so `issue` must be fresh, and the edit is worked out again from each reading.
 */
export async function settleLabels(
  { id, repo, number }: Item,
  issue: Issue,
  editFor: (issue: Issue) => Edit | undefined,
): Promise<Issue> {
  for (let current = issue, edits = 0; ; edits++) {
    const edit = editFor(current);
    if (edit === undefined) return current;
    if (edits === MOST_EDITS) {
      throw new WatchbillError("edit_not_applied", `GitHub did not keep the change to ${id}`, {
        hint: "The account may lack push access, or an automation may be changing the labels back.",
      });
    }
    const closing = edit.close ? ({ state: "closed", state_reason: "not_planned" } as const) : {};
    await repo.editIssue(number, { labels: edit.labels, ...closing });
    current = await repo.issue(number);
  }
}
