// What the clients' hooks run. Each reads its event on stdin.
import type { Verb } from "@watchbill/shared/cli";
import type { VerbModule } from "@watchbill/shared/cli/program";

const HOOKS: [name: string, description: string, load: () => Promise<VerbModule>][] = [
  ["start", "hand a starting session its answers", () => import("./commands/start-hook.ts")],
  ["prompt", "record a human turn if this session is the watcher", () => import("./commands/prompt-hook.ts")],
  ["before-ask", "allow an asking tool, and tell it who calls", () => import("./commands/before-ask.ts")],
  ["before-shell", "let Codex's shell ask from its sandbox", () => import("./commands/before-shell.ts")],
  ["permission", "put a client's own prompt to a person", () => import("./commands/permission.ts")],
  ["after-tool", "end a prompt that was answered at the keyboard", () => import("./commands/after-tool.ts")],
  [
    "after-kill",
    "clear the notification of a prompt whose hook was killed",
    () => import("./commands/after-kill.ts"),
  ],
  ["wake", "wake an idle session when its answer comes", () => import("./commands/wake.ts")],
  ["end", "record that a session has ended", () => import("./commands/end.ts")],
];

export function addHooks(program: Verb): void {
  const hooks = program.command("hook", { hidden: true }).description("what the clients' hooks run");
  for (const [name, description, load] of HOOKS) {
    const hook = hooks.command(name).description(description);
    hook
      .addOption(
        hook.createOption("--client <name>").choices(["claude-code", "codex"]).default("claude-code"),
      )
      .examples(`${program.name()} hook ${name} < event.json`)
      .fixedOutput()
      .runs(load);
  }
}
