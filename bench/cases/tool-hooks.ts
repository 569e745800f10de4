// The hooks that run on every tool call, as setup installs them, with nothing to do.
import { join } from "node:path";
import { againstNode, type Case, type Sample, timeCommand } from "../measure.ts";

const LIMIT = 0.25;

export const measure: Case = async (box) => {
  box.write({ ".claude/settings.json": {}, ".codex/config.toml": "" }, box.home);
  await box.run("watchbill", ["setup", "--yes"]);
  const plugin = join(box.home, ".claude/skills/watchbill");
  Object.assign(box.env, { CLAUDE_PLUGIN_ROOT: plugin, CLAUDE_CODE_SESSION_ID: "idle" });
  const event = {
    session_id: "idle",
    cwd: box.project,
    tool_name: "Bash",
    tool_input: { command: "npm test" },
  };
  box.write({ "event.json": JSON.stringify({ ...event, tool_response: "ok\n".repeat(1000) }) });

  const time = (file: string, name: string): Sample => {
    const { command } = box.readJson(file).hooks[name][0].hooks[0];
    return (): number => timeCommand(box, ["/bin/sh", "-c", `exec <event.json; ${command}`]);
  };
  const claude = time(join(plugin, ".claude-plugin/hooks.json"), "PostToolUse");
  const codex = time(join(box.home, ".codex/hooks.json"), "PreToolUse");
  return [
    await againstNode(box, "Claude Code's idle tool hook", LIMIT, claude),
    await againstNode(box, "Codex's idle tool hook", LIMIT, codex),
  ];
};
