import { existsSync } from "node:fs";
import { join } from "node:path";
import { warn } from "@watchbill/shared/cli";
import { messageOf } from "@watchbill/shared/errors";
import { ensureFolder, readJsonForRewrite, replaceFile } from "@watchbill/shared/files";
import { indentedJson } from "@watchbill/shared/json";
import { withLock } from "@watchbill/shared/lock";
import { type GateState, gateStateSchema } from "@watchbill/shared/schemas/gate-state";
import { validate } from "@watchbill/shared/validate";
import { saveSpare, sparePath } from "./spare.ts";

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

function writeState(projectRoot: string, state: GateState): void {
  const text = indentedJson(state);
  const spare = sparePath(projectRoot);
  replaceFile(statePath(projectRoot), text, { mode: 0o666, underLock: true });
  try {
    if (spare !== undefined) saveSpare(spare, text);
  } catch (error) {
    warn(`git clean could reset the cap, as ${spare} cannot be kept: ${messageOf(error)}`);
  }
}

/** Reads the state under its lock, and lets `decide` save a new one before the lock is released. */
export function updateState<T>(
  projectRoot: string,
  decide: (stored: StoredState, save: (state: GateState) => void) => T,
): Promise<T> {
  ensureFolder(stateFolder(projectRoot));
  return withLock(join(stateFolder(projectRoot), "b3-state.lock"), () =>
    decide(readState(projectRoot), (state) => writeState(projectRoot, state)),
  );
}
