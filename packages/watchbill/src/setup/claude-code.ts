// Claude Code loads a plugin that it finds among the user's skills, with no marketplace and no cache.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, relative } from "node:path";
import { claudeFolder } from "@watchbill/shared/session/client-folders";
import { AGENT_VERBS, type Client, findOnPath, fixedVariables } from "./client.ts";
import { has, valueAt } from "./entries.ts";
import type { Plan } from "./plan.ts";
import { launcherScript, PLUGIN_SOURCE } from "./program.ts";
import type { Settings } from "./settings-file.ts";

const PLUGIN = "skills/watchbill";
const MANIFEST = ".claude-plugin/plugin.json";
/** A plugin's `bin` is on the PATH of the agent's shell. */
const LAUNCHER = `${PLUGIN}/bin/watchbill`;
/** This copy of the plugin would keep ours from loading, even while it is disabled. */
const FROM_MARKETPLACE = "watchbill@watchbill";
const FROM_SETUP = "watchbill@skills-dir";
const SERVER = "mcp__plugin_watchbill_escalation";
const TOOLS = ["ask_human", "wait_for_answer", "withdraw_question"];

export function claudeCode(): Client {
  const folder = claudeFolder();
  // The folder alone proves nothing, since the fleet root is in it.
  const signs = [
    join(folder, "settings.json"),
    join(process.env.CLAUDE_CONFIG_DIR || homedir(), ".claude.json"),
  ];
  return {
    name: "Claude Code",
    folder,
    isInstalled: () => findOnPath("claude") !== undefined || signs.some(existsSync),
    launcher: LAUNCHER,
    configure,
  };
}

function configure(plan: Plan): string[] {
  plan.write(LAUNCHER, launcherScript());
  copyPlugin(plan);
  const rules = [
    // Claude Code checks each part of a compound command against the rules.
    ...AGENT_VERBS.map((verb) => `Bash(watchbill ${verb} *)`),
    ...TOOLS.map((tool) => `${SERVER}__${tool}`),
  ];
  const settings = plan.edit("settings.json", [
    ...rules.map((value) => ({ path: ["permissions", "allow"], value, inList: true })),
    ...Object.entries(fixedVariables(plan)).map(([name, value]) => ({ path: ["env", name], value })),
    { path: ["enabledPlugins", FROM_MARKETPLACE] },
  ]);
  plan.edit("plugins/installed_plugins.json", [{ path: ["plugins", FROM_MARKETPLACE] }]);
  return obstaclesIn(settings, rules).map((obstacle) => `${obstacle} in its settings.json`);
}

function obstaclesIn(settings: Settings, rules: readonly string[]): string[] {
  const overruling = [...rules, "mcp__*", SERVER, `${SERVER}__*`, "Bash(watchbill *)", "Bash(watchbill:*)"];
  const listed = (list: string): string[] =>
    overruling
      .filter((value) => has(settings, { path: ["permissions", list], value, inList: true }))
      .map((rule) => `permissions.${list} has ${rule}`);
  return [
    ...(settings.disableAllHooks === true ? ["disableAllHooks is true"] : []),
    ...(valueAt(settings, ["enabledPlugins", FROM_SETUP]) === false ? [`${FROM_SETUP} is disabled`] : []),
    ...["deny", "ask"].flatMap(listed),
  ];
}

function copyPlugin(plan: Plan): void {
  for (const entry of readdirSync(PLUGIN_SOURCE, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const name = relative(PLUGIN_SOURCE, join(entry.parentPath, entry.name));
    const text = readFileSync(join(PLUGIN_SOURCE, name), "utf8");
    // Here, unlike in a marketplace, skills are found only in a folder of their own.
    const folder = name.startsWith(".") ? PLUGIN : `${PLUGIN}/skills`;
    plan.write(
      `${folder}/${name}`,
      name === MANIFEST ? localManifest(text, join(plan.folder, LAUNCHER)) : text,
    );
  }
}

function localManifest(text: string, command: string): string {
  const manifest = { ...JSON.parse(text), skills: undefined };
  manifest.mcpServers.escalation.command = command;
  return `${JSON.stringify(manifest, null, 2)}\n`;
}
