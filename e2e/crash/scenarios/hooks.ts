// The hooks that Claude Code and Codex run.
import type { Sandbox } from "@watchbill/testkit";
import type { Scenario } from "../scenario.ts";
import { after, DEAD, PRUNE } from "./records.ts";

const ASK = "watchbill ask Ship?";
const ANSWER = "escalation-queue resolve esc-ask-1 --resolution Monday";
const WAKE = 10;
/** A prompt's random key names a file, and faults are aimed by name. */
const SEEDED_UUID = 'require("node:crypto").randomUUID = () => String(Math.random());';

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

export const HOOKS: Scenario[] = [
  {
    title: "resume a session that had ended",
    command: "watchbill hook start",
    input: event(),
    arrange: async (box) => {
      await inSession(process.pid, ASK, ANSWER)(box);
      await box.run("watchbill", ["hook", "end"], { input: event() });
    },
    delivers: /Monday/,
    // Each later call of the session records it again.
    expendable: /asker-sessions/,
    housekeeping: PRUNE,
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
    arrange: (box) => {
      box.write({ "uuid.cjs": SEEDED_UUID }, box.home);
      box.env.NODE_OPTIONS = `--require ${box.home}/uuid.cjs`;
      return inSession(DEAD, ASK)(box);
    },
    expendable: /\bfleet\/hooks\b|\.lock$/,
    leavesNo: (path, contents) => path.includes("/prompts/") && contents.includes('"pending"'),
    housekeeping: { argv: ["watchbill", "hook", "end"], input: event() },
  },
];
