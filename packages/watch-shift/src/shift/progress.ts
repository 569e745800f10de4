// Noting how far the watcher has got with one item.
import { codeOf } from "@watchbill/shared/errors";
import { formatTimestamp } from "@watchbill/shared/time";
import { readState, type Shift, updateState } from "./shift.ts";
import { type Progress, progressOf } from "./state.ts";

/** The watcher can mend these at once, by calling again in another way. */
const REFUSALS =
  /^(usage|changed|collected|declared_pin_refused|park_on_info|illegal_transition|invalid_resolution_class)$/;

/** Only the version that the watcher was shown counts as handled, so a later change is offered again. */
export function markHandled(shift: Shift, id: string, currentVersion: string = ""): Promise<void> {
  return updateProgress(shift, id, ({ offered }) => ({ offered, handled: offered ?? currentVersion }));
}

/** If `store` fails, `next` holds the item back for a while, since trying at once would fail again. */
export async function backingOffOnFailure<T>(shift: Shift, id: string, store: () => Promise<T>): Promise<T> {
  const result = await store().catch(async (error: unknown) => {
    // If this fails too, so will the note that `next` makes of an offer, which has the same effect.
    if (!REFUSALS.test(codeOf(error) ?? "")) await noteFailure(shift, id).catch(() => {});
    throw error;
  });
  if (progressOf(await readState(shift), id).failures) {
    await updateProgress(shift, id, ({ offered, handled }) => ({ offered, handled }));
  }
  return result;
}

function noteFailure(shift: Shift, id: string): Promise<void> {
  const failed_at = formatTimestamp(shift.context.now());
  return updateProgress(shift, id, (old) => ({ ...old, failures: (old.failures ?? 0) + 1, failed_at }));
}

async function updateProgress(shift: Shift, id: string, change: (old: Progress) => Progress): Promise<void> {
  await updateState(shift, (state) => {
    const { [id]: _old, ...others } = state.items;
    const progress = change(progressOf(state, id));
    const isEmpty = Object.values(progress).every((value) => value === undefined);
    return { ...state, items: isEmpty ? others : { ...others, [id]: progress } };
  });
}
