// Claude Code does not tell a waiting hook that its dialog was answered at the keyboard, and gives it no id
// for the call. So the hook leaves an empty file, named for the call's input, and waits only while that exists.
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { sha256 } from "@watchbill/shared/digest";
import { unlessMissing } from "@watchbill/shared/errors";
import { listFolder } from "@watchbill/shared/files";
import type { HookEvent } from "@watchbill/shared/session/hook";
import { removeIfEmpty, sessionFolder } from "../session-folder.ts";

const ALLOWED = ".allowed";

/** The plugin's hooks.json tests for this folder before it starts Node. */
const folderOf = (event: HookEvent): string => join(sessionFolder(event.session_id), "calls");

const agentPrefix = ({ agent_id }: HookEvent): string => `${sha256(agent_id ?? "", 8)}-`;

const callPrefix = (event: HookEvent): string =>
  `${agentPrefix(event)}${sha256(JSON.stringify([event.tool_name, lastingInput(event)]), 16)}-`;

/** Answering adds to the input of a question, and can change that of a plan, of which there is one at a time. */
function lastingInput({ tool_name, tool_input }: HookEvent): unknown {
  if (tool_name === "ExitPlanMode") return null;
  return tool_name === "AskUserQuestion" ? tool_input?.questions : tool_input;
}

export interface OpenCall {
  folder: string;
  isOpen: () => boolean;
  close: () => void;
  /** The call will run, and its end must not be taken for that of an identical one that still waits. */
  markAllowed: () => void;
}

export function openCall(event: HookEvent): OpenCall {
  const folder = folderOf(event);
  const path = join(folder, `${callPrefix(event)}${Math.round(performance.timeOrigin)}-${process.pid}`);
  // Another hook may remove the empty folder between these two steps.
  while (!existsSync(path)) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    unlessMissing(() => writeFileSync(path, ""));
  }
  return {
    folder,
    isOpen: () => existsSync(path),
    close: () => remove(folder, [path]),
    markAllowed: () => unlessMissing(() => renameSync(path, path + ALLOWED)),
  };
}

/** After one tool has run: it is one that we allowed, or else the first that waits. */
export function closeCall(event: HookEvent): void {
  const paths = callsOf(event, callPrefix(event));
  const ended = paths.find((path) => path.endsWith(ALLOWED)) ?? paths[0];
  remove(folderOf(event), ended === undefined ? [] : [ended]);
}

/** After all of an agent's calls have run or been refused. */
export function closeAllCalls(event: HookEvent): void {
  remove(folderOf(event), callsOf(event, agentPrefix(event)));
}

function callsOf(event: HookEvent, prefix: string): string[] {
  const folder = folderOf(event);
  return listFolder(folder).flatMap((name) => (name.startsWith(prefix) ? join(folder, name) : []));
}

function remove(folder: string, paths: readonly string[]): void {
  for (const path of paths) rmSync(path, { force: true });
  removeIfEmpty(folder, dirname(folder));
}
