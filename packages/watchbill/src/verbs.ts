// The verbs that only `watchbill` has.
import { PROJECT_ROOT_FLAG, type Verb } from "@watchbill/shared/cli";
import { withSourceFlags } from "@watchbill/sitting/flags";

export function addSetup(program: Verb): void {
  program
    .command("setup")
    .description("let Claude Code and Codex ask you; it shows each change first, and asks once")
    .option("-y, --yes", "do not ask")
    .option(
      "--unattended",
      "also carry the prompts of Codex, claude -p and subagents, which then wait up to a day",
    )
    .option("--no-unattended", "stop carrying those")
    .option("--remove", "take out what setup added, and keep the questions")
    .examples("watchbill setup", "watchbill setup --yes --unattended", "watchbill setup --remove")
    .fixedOutput()
    .runs(() => import("./commands/setup.ts"));
}

export function addDoctor(program: Verb): void {
  program
    .command("doctor")
    .description("try each link from an agent to you and back; exit 1 if one is broken")
    .examples("watchbill doctor")
    .fixedOutput()
    .runs(() => import("./commands/doctor.ts"));
}

export function addWaiting(program: Verb): void {
  withSourceFlags(program.command("waiting", { hidden: true }))
    .description("list every open question, numbered; `watchbill` alone does this")
    .examples("watchbill", "watchbill --project shop --json")
    .fixedOutput()
    .runs(() => import("./commands/waiting.ts"));
}

export function addMcp(program: Verb): void {
  program
    .command("mcp", { hidden: true })
    .description("serve an agent's tools over MCP on stdio; none of them can rule")
    .option(...PROJECT_ROOT_FLAG)
    .examples("watchbill mcp")
    .fixedOutput()
    .runs(() => import("./commands/mcp.ts"));
}
