import { join } from "node:path";
import { messageOf } from "@watchbill/shared/errors";
import { ensureFolder, readJsonForRewrite, replaceFile } from "@watchbill/shared/files";
import { indentedJson } from "@watchbill/shared/json";
import { withLock } from "@watchbill/shared/lock";
import { type GateState, gateStateSchema } from "@watchbill/shared/schemas/gate-state";
import { validate } from "@watchbill/shared/validate";

export type StoredState = { state: GateState; fault?: undefined } | { state?: undefined; fault: string };

// Other gates count against the same cap, so this place does not follow the configured queue.
function stateFolder(projectRoot: string): string {
  return join(projectRoot, "data", "escalations");
}

function statePath(projectRoot: string): string {
  return join(stateFolder(projectRoot), "b3-state.json");
}

export function readState(projectRoot: string): StoredState {
  const path = statePath(projectRoot);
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
  const save = (state: GateState): void =>
    replaceFile(statePath(projectRoot), indentedJson(state), { mode: 0o666, underLock: true });
  ensureFolder(stateFolder(projectRoot));
  return withLock(join(stateFolder(projectRoot), "b3-state.lock"), () =>
    decide(readState(projectRoot), save),
  );
}
