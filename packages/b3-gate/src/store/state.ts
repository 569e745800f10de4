import { existsSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "@watchbill/shared/errors";
import { ensureFolder, readJsonForRewrite, replaceFile, syncEarlierWrites } from "@watchbill/shared/files";
import { indentedJson } from "@watchbill/shared/json";
import { withLock } from "@watchbill/shared/lock";
import { type GateState, gateStateSchema } from "@watchbill/shared/schemas/gate-state";
import { validate } from "@watchbill/shared/validate";
import { keepSpare, sparePath } from "./spare.ts";

export type StoredState = { state: GateState; fault?: undefined } | { state?: undefined; fault: string };

// Other gates count against the same cap, so this place does not follow the configured queue.
function stateFolder(projectRoot: string): string {
  return join(projectRoot, "data", "escalations");
}

function statePath(projectRoot: string): string {
  return join(stateFolder(projectRoot), "b3-state.json");
}

export function readState(projectRoot: string): StoredState {
  const usual = statePath(projectRoot);
  const path = existsSync(usual) ? usual : (sparePath(projectRoot) ?? usual);
  try {
    const stored = readJsonForRewrite(path);
    return { state: validate(gateStateSchema, stored === undefined ? {} : stored, path) };
  } catch (error) {
    return { fault: `corrupt state: ${messageOf(error)}` };
  }
}

/** Reads the state under its lock, and lets `decide` save a new one before the lock is released. */
export function updateState<T>(
  projectRoot: string,
  decide: (stored: StoredState, save: (state: GateState) => void) => T,
): Promise<T> {
  const path = statePath(projectRoot);
  const save = (state: GateState): void =>
    replaceFile(path, indentedJson(state), { mode: 0o666, underLock: true });
  ensureFolder(stateFolder(projectRoot));
  return withLock(join(stateFolder(projectRoot), "b3-state.lock"), () => {
    syncEarlierWrites(stateFolder(projectRoot));
    const stored = readState(projectRoot);
    const result = decide(stored, save);
    // After a refusal too, in case the last writer was killed before it got this far.
    if (stored.fault === undefined) keepSpare(projectRoot, path);
    return result;
  });
}
