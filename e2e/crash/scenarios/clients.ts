// Setting up Claude Code and Codex, and the hooks that they then run.
import type { Sandbox } from "@watchbill/testkit";
import type { Scenario } from "../scenario.ts";
import { after, DEAD } from "./records.ts";

/** With --json the preview goes to stderr, so the first thing printed is the result. */
const SETUP = "watchbill setup --yes --json";
const CODEX = { "../home/.codex/config.toml": '# Mine\nmodel = "o3"\n' };
const CLAUDE = { "../home/.claude/settings.json": '{ "model": "opus" }\n' };

const ASK = "watchbill ask Ship?";
const ANSWER = "escalation-queue resolve esc-ask-1 --resolution Monday";
const WAKE = 10;

function event(fields: object = {}): string {
  return JSON.stringify({ session_id: "s-1", cwd: ".", ...fields });
}

function inSession(pid: number, ...commands: string[]): (box: Sandbox) => Promise<void> {
  return (box) => {
    const session = {
      CLAUDE_CODE_SESSION_ID: "s-1",
      CLAUDE_CODE_SESSION_ATTENDED: "1",
      CLAUDE_PID: `${pid}`,
    };
    Object.assign(box.env, session);
    return after(...commands)(box);
  };
}

export const CLIENTS: Scenario[] = [
  { title: "set up Codex", command: SETUP, files: CODEX },
  { title: "undo the set-up of Codex", command: `${SETUP} --remove`, files: CODEX, arrange: after(SETUP) },
  {
    title: "mend the set-up of Claude Code",
    command: SETUP,
    files: CLAUDE,
    arrange: async (box) => {
      await after(SETUP)(box);
      box.write({ ...CLAUDE, "../home/.claude/skills/watchbill/bin/watchbill": "#!/bin/sh\n" });
    },
  },
  {
    title: "resume a session that had ended",
    command: "watchbill hook start",
    input: event(),
    arrange: async (box) => {
      await inSession(process.pid, ASK, ANSWER)(box);
      await box.run("watchbill", ["hook", "end"], { input: event() });
    },
    delivers: /Monday/,
  },
  {
    title: "end a session",
    command: "watchbill hook end",
    input: event(),
    arrange: inSession(process.pid, ASK),
  },
  {
    title: "wake a session",
    command: "watchbill hook wake",
    input: event({ hook_event_name: "Stop" }),
    arrange: inSession(process.pid, ASK, ANSWER),
    claimsSuccess: ({ exitCode }) => exitCode === WAKE,
    alreadyDone: /^$/,
    expendable: /\bfleet\/hooks\b/,
  },
  {
    title: "file a prompt, and take it back when its client has gone",
    command: "watchbill hook permission",
    input: event({ tool_name: "Bash", tool_input: { command: "ls" } }),
    arrange: inSession(DEAD, ASK),
    expendable: /\bfleet\/hooks\b/,
    leavesNo: (path, contents) => path.includes("/prompts/") && contents.includes('"pending"'),
  },
];
