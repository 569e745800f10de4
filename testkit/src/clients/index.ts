// The real Claude Code and Codex, with an empty environment, a made-up key and a scripted model.
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import type { Child } from "../child.ts";
import { findProgram } from "../locations.ts";
import { needs } from "../needs.ts";
import type { Sandbox } from "../sandbox.ts";
import { type Conversation, ScriptedModel } from "./model.ts";
import { type Network, serveInIsolation, shareWith } from "./network.ts";
import { Screen } from "./screen.ts";
import type { ToolCall } from "./wire.ts";

export type ClientName = "claude" | "codex";

const KEY = "sk-ant-made-up-000000000000000000000000";

/** Never from the PATH, where a developer's own signed-in copy is. */
function findClient(name: string): string | undefined {
  const folder = process.env.WATCHBILL_TEST_CLIENTS;
  return folder && existsSync(join(folder, name)) ? join(folder, name) : undefined;
}

export function needsClients(title: string, define: () => void): void {
  const find = (name: string): string | undefined => (name === "tmux" ? findProgram : findClient)(name);
  needs(["claude", "codex", "tmux"], title, define, find);
}

/** How each client's model spells a call. */
export const TOOLS: Record<
  ClientName,
  { shell: (command: string) => ToolCall; mcp: (name: string, input: object) => ToolCall }
> = {
  claude: {
    shell: (command) => ({ name: "Bash", input: { command } }),
    mcp: (name, input) => ({ name: `mcp__plugin_watchbill_escalation__${name}`, input }),
  },
  codex: {
    shell: (cmd) => ({ name: "exec_command", input: { cmd, yield_time_ms: 30_000 } }),
    mcp: (name, input) => ({ namespace: "mcp__watchbill", name, input }),
  },
};

function firstRunSettings(box: Sandbox, origin: string): Record<string, string | object> {
  return {
    ".claude.json": {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [KEY.slice(-20)] },
      projects: { [box.project]: { hasTrustDialogAccepted: true } },
    },
    ".claude/settings.json": { permissions: { defaultMode: "default" } },
    ".codex/config.toml": `model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false

[model_providers.scripted]
name = "scripted"
base_url = "${origin}/v1"
wire_api = "responses"

[features]
daemon_updates = false

[analytics]
enabled = false

# A real home is not under /tmp, which the sandbox would let the agent write.
[sandbox_workspace_write]
exclude_slash_tmp = true

[projects."${box.project}"]
trust_level = "trusted"
`,
  };
}

/** Hooks and servers leave their client's process group, so they are found by the HOME that they share. */
function killEverythingIn(box: Sandbox): void {
  for (const pid of readdirSync("/proc").filter((name) => /^\d+$/.test(name))) {
    try {
      const environment = readFileSync(`/proc/${pid}/environ`, "utf8").split("\0");
      if (environment.includes(`HOME=${box.home}`)) process.kill(Number(pid), "SIGKILL");
    } catch {
      // It has ended, or is another user's.
    }
  }
}

export class Clients {
  readonly model: ScriptedModel;
  /** All that a client is started with. The PATH is thin: it has neither Watchbill nor the clients. */
  readonly env: Record<string, string>;
  readonly #box: Sandbox;
  readonly #network: Network;

  private constructor(box: Sandbox, model: ScriptedModel, network: Network) {
    this.#box = box;
    this.model = model;
    this.#network = network;
    this.env = {
      HOME: box.home,
      PATH: "/usr/bin:/bin",
      SHELL: "/bin/bash",
      TERM: "xterm-256color",
      LANG: "C.UTF-8",
      TMPDIR: join(box.root, "tmp"),
      ANTHROPIC_BASE_URL: network.origin,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: "false",
    };
  }

  /** Installs both clients for the sandbox's user, who has been through their first-run dialogs. */
  static async install(box: Sandbox): Promise<Clients> {
    const model = new ScriptedModel();
    const network = await serveInIsolation(box, (request, response) => model.handle(request, response));
    box.write(firstRunSettings(box, network.origin), box.home);
    mkdirSync(join(box.root, "tmp"), { recursive: true });
    box.env.PATH = `${process.env.WATCHBILL_TEST_CLIENTS}:${box.env.PATH}`;
    onTestFinished(() => killEverythingIn(box));
    return new Clients(box, model, network);
  }

  /** Lets the clients reach one more of the test's own servers. */
  reach(origin: string): Promise<void> {
    return shareWith(this.#network, this.#box, Number(new URL(origin).port));
  }

  #command(client: ClientName, args: readonly string[]): string[] {
    const variables = Object.entries(this.env).map(([name, value]) => `${name}=${value}`);
    // npm's `codex` is a Node script, and the thin PATH may have no Node.
    const program = [...(client === "codex" ? [process.execPath] : []), findClient(client) ?? ""];
    return [...this.#network.enter, "env", "-i", ...variables, ...program, ...args];
  }

  start(client: ClientName, args: readonly string[]): Child {
    const [program = "", ...rest] = this.#command(client, args);
    return this.#box.start(program, rest, { input: "" });
  }

  /** `claude -p` or `codex exec`, once it has made its first request. */
  async headless(client: ClientName, ...args: string[]): Promise<{ agent: Conversation; child: Child }> {
    const agent = this.model.converse();
    const child = this.start(client, [client === "claude" ? "-p" : "exec", agent.prompt, ...args]);
    await agent.request().catch(() => {
      throw new Error(`${client} made no request:\n${child.stdout}${child.stderr}`);
    });
    return { agent, child };
  }

  async open(client: ClientName, ...args: string[]): Promise<{ screen: Screen; pid: number }> {
    const screen = new Screen(this.#box);
    return { screen, pid: await screen.open(this.#command(client, args)) };
  }

  /** The client on a terminal, once it has made its first request. */
  async interactive(
    client: ClientName,
    ...args: string[]
  ): Promise<{ agent: Conversation; screen: Screen; pid: number }> {
    const agent = this.model.converse();
    const { screen, pid } = await this.open(client, agent.prompt, ...args);
    await agent.request().catch(async () => {
      throw new Error(`${client} made no request:\n${await screen.text()}`);
    });
    return { agent, screen, pid };
  }
}
