import { existsSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "@watchbill/shared/digest";
import { codexFolder } from "@watchbill/shared/session/client-folders";
import { shellQuote } from "@watchbill/shared/text";
import { AGENT_VERBS, type Client, findOnPath, fixedVariables } from "./client.ts";
import { type Entry, indexOf, valueAt } from "./entries.ts";
import type { Plan } from "./plan.ts";
import { launcherScript } from "./program.ts";
import type { Settings } from "./settings-file.ts";

const LAUNCHER = "watchbill/watchbill";
const HOOK_SCRIPT = "watchbill/hook";
const HOOKS = "hooks.json";

/** Codex starts a server with only the variables that its entry names. */
const SERVER_VARIABLES = [
  ...["CLAUDE_FLEET_ROOT", "PROJECT_ROOT", "WATCHBILL_PROJECT", "WATCHBILL_DATABASE_URL", "NTFY_TOKEN"],
  ...["HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"].flatMap((name) => [name, name.toLowerCase()]),
];

interface Hook {
  event: string;
  /** Its name after `watchbill hook`. */
  verb: string;
  timeout: number;
  matcher?: string;
}

const EVENTS: Hook[] = [
  { event: "SessionStart", verb: "start", timeout: 10 },
  { event: "PreToolUse", verb: "before-shell", timeout: 10, matcher: "^Bash$" },
  { event: "PermissionRequest", verb: "permission", timeout: 86_400 },
  { event: "Stop", verb: "wake", timeout: 10 },
  { event: "SessionEnd", verb: "end", timeout: 3 },
];

export function codex(): Client {
  const folder = codexFolder();
  return {
    name: "Codex",
    folder,
    isInstalled: () => findOnPath("codex") !== undefined || existsSync(folder),
    launcher: LAUNCHER,
    configure,
  };
}

function configure(plan: Plan): string[] {
  const launcher = join(plan.folder, LAUNCHER);
  const env = fixedVariables(plan);
  plan.write(LAUNCHER, launcherScript(findOnPath("codex")));
  plan.write(HOOK_SCRIPT, hookScript(launcher, env));
  plan.write("rules/watchbill.rules", rules(launcher));
  const script = join(plan.folder, HOOK_SCRIPT);
  const hooks = plan.edit(
    HOOKS,
    EVENTS.map((hook) => hookEntry(hook, script)),
  );
  const trust = EVENTS.map((hook) => trustEntry(hook, script, hooks, join(plan.folder, HOOKS)));
  const server = {
    command: launcher,
    args: ["mcp"],
    env_vars: SERVER_VARIABLES,
    // Longer than the longest wait that a tool accepts.
    tool_timeout_sec: 660,
    ...(Object.keys(env).length > 0 && { env }),
  };
  const config = plan.edit("config.toml", [
    { path: ["mcp_servers", "watchbill"], value: server },
    ...Object.entries(env).map(([name, value]) => ({
      path: ["shell_environment_policy", "set", name],
      value,
    })),
    ...trust,
  ]);
  return [
    ["features", "hooks"],
    ["mcp_servers", "watchbill", "enabled"],
    ...trust.map(({ path }) => [...path, "enabled"]),
  ].flatMap((path) =>
    valueAt(config, path) === false ? `${path.join(".")} is false in its config.toml` : [],
  );
}

/** An allowed command runs outside the sandbox, so it is named by its path: the agent may own a folder on the PATH. */
function rules(launcher: string): string {
  return `# Written by \`watchbill setup\`. An agent may ask, wait and withdraw, and nothing else.
prefix_rule(pattern = ${JSON.stringify(["/bin/sh", launcher, AGENT_VERBS])}, decision = "allow")
`;
}

/** Codex runs a hook in the user's own shell, so whatever needs a POSIX one is in this script. */
function hookScript(launcher: string, env: Record<string, string>): string {
  const exports = Object.entries({ ...env, WATCHBILL_LAUNCHER: launcher }).map(
    ([name, value]) => `export ${name}=${shellQuote(value)}\n`,
  );
  return `#!/bin/sh
# Written by \`watchbill setup\`. Exit 2 would block or deny, so a failure never gives it.
${exports.join("")}export WATCHBILL_CLIENT_PID=$PPID
event=$(cat)
# This one runs before every command, so Node starts only for those that may be ours.
case $1:$event in before-shell:*'"command":"watchbill '*) ;; before-shell:*) exit 0 ;; esac
printf %s "$event" | "$WATCHBILL_LAUNCHER" hook "$1" --client codex
exit 0
`;
}

const commandOf = ({ verb }: Hook, script: string): string => `exec ${shellQuote(script)} ${verb}`;

function hookEntry(hook: Hook, script: string): Entry {
  const { event, timeout, matcher } = hook;
  const hooks = [{ type: "command", command: commandOf(hook, script), timeout }];
  return { path: ["hooks", event], value: { ...(matcher && { matcher }), hooks }, inList: true };
}

/**
 * Codex stops to have each new hook reviewed, and then stores this digest of it under its position. The
 * person has just reviewed these. The digest is of JSON with sorted keys.
 */
function trustEntry(hook: Hook, script: string, hooks: Settings, file: string): Entry {
  const name = hook.event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
  const handler = { async: false, command: commandOf(hook, script), timeout: hook.timeout, type: "command" };
  const digest = sha256(JSON.stringify({ event_name: name, hooks: [handler], matcher: hook.matcher }));
  const key = `${file}:${name}:${indexOf(hooks, hookEntry(hook, script))}:0`;
  return { path: ["hooks", "state", key], value: { trusted_hash: `sha256:${digest}` } };
}
