#!/usr/bin/env node
import { addNotify } from "@watchbill/phone/verbs";
import { pushAfterWrites } from "@watchbill/push/background";
import { collect, createProgram, integer } from "@watchbill/shared/cli";
import { version } from "../package.json";
import { queueVerb, withRouteFlags } from "./flags.ts";
import { addAsk, addWait, addWithdraw } from "./verbs.ts";

const program = createProgram(
  "escalation-queue",
  "File, read and close a project's questions and reports, which are called escalations",
  version,
)
  .detailsIn(() => import("./help.ts"))
  .examples('escalation-queue ask "Drop the legacy table?" --wait', "escalation-queue list");

addAsk(program);

addWait(program);

addWithdraw(program);

queueVerb(program, "answers", "print and collect the answers that you have not had yet")
  .option("--peek", "leave them uncollected")
  .option("--text", "print plain text even in a pipe, and nothing if there are none")
  .examples("escalation-queue answers", "escalation-queue answers --peek")
  .runs(() => import("./commands/answers.ts"));

program
  .command("start-hook")
  .description("hand a starting session its uncollected answers; reads a SessionStart event on stdin")
  .examples("escalation-queue start-hook < event.json")
  .fixedOutput()
  .runs(() => import("@watchbill/agent-hooks/commands/start-hook"));

addNotify(program);

queueVerb(program, "file", "report trouble, for a steward or a watcher to rule on")
  .requiredOption("--task-id <id>", "the task that it is about")
  .requiredOption("--agent-role <role>", "who is filing")
  .requiredOption("--category <slug>", "what kind of trouble, such as task_failure or infra_issue")
  .requiredOption("--summary <text>", "the trouble in one line")
  .option("--severity <severity>", "info, blocking (default), critical or urgent")
  .option("--level <n>", "0 (default) for the task's steward, or 1 for a watcher", integer())
  .option("--detail <text>", "the whole story; - reads stdin")
  .option("--suggested-action <text>", "what the filer would do")
  .option("--worktree <dir>", "where the work is")
  .option("--workflow-state <state>", "how far the work had come")
  .option("--evidence <item>", "an observation, as text or a JSON object; repeatable", collect)
  .option("--dedupe-fingerprint <text>", "fold into a pending record with this fingerprint, of any age")
  .option("--note-to-file", "file an info record that is resolved already")
  .option("--terminal-state-is-the-bug", "keep it open even if the task is done or cancelled")
  .examples(
    'escalation-queue file --task-id 7 --agent-role coder --category task_failure --summary "Tests hang"',
  )
  .runs(() => import("./commands/file.ts"));

queueVerb(program, "submit", "file at level 2 for an orchestrator or harness, and print the id")
  .requiredOption("--task <id>", "the task that it is about")
  .requiredOption("--severity <severity>", "critical or urgent")
  .requiredOption("--category <slug>", "what kind of trouble")
  .requiredOption("--summary <text>", "the trouble in one line")
  .option("--detail <text>", "the whole story; - reads stdin")
  .option("--agent-role <role>", "must start with orchestrator- or harness-", "orchestrator-deterministic")
  .examples(
    'escalation-queue submit --task deploy --severity critical --category infra_issue --summary "Down"',
  )
  .fixedOutput()
  .runs(() => import("./commands/submit.ts"));

queueVerb(program, "list", "list the pending escalations, oldest first")
  .option("--task-id <id>", "only this task's")
  .option("--level <n>", "only this level", integer(0))
  .option("--agent-role <role>", "only this role's")
  .option("--status <status>", "pending (default), resolved, dismissed or all")
  .option("--compact", "leave out the detail and other long fields")
  .option("--ids", "print only the ids, one a line")
  .examples("escalation-queue list --level 2 --compact", "escalation-queue list --task-id 7 --status all")
  .runs(() => import("./commands/list.ts"));

queueVerb(program, "show <id>", "print one escalation, archived or not")
  .examples("escalation-queue show esc-7-1")
  .runs(() => import("./commands/show.ts"));

withRouteFlags(queueVerb(program, "resolve <id>", "close an escalation and its members, or park it"))
  .requiredOption("--resolution <text>", "the ruling and its reasons; - reads stdin")
  .option("--action <action>", "resume (default), restart, park, abandon or close_only")
  .option("--resolved-by <name>", "who ruled")
  .option("--resolution-turns <n>", "how many turns the ruling took", integer(0))
  .option("--resolution-class <class>", "such as benign, actionable or addressed")
  .option("--ruled-by-human", "a person ruled on this very record")
  .option("--granted-files <file>", "a file that the task may now change; repeatable", collect)
  .option("--acknowledge-declared-pins <id>", "close this record although it is pinned; repeatable", collect)
  .option("--recut", "with restart: drop the task's branch and plan")
  .option("--escalate-model", "ask the orchestrator for a stronger model")
  .examples(
    'escalation-queue resolve esc-7-1 --resolution "Raise the pool size to 20"',
    'escalation-queue resolve esc-7-2 --resolution "Fixed on main" --action close_only',
  )
  .runs(() => import("./commands/resolve.ts"));

queueVerb(program, "stamp <id>", "note that someone has looked at a pending escalation, and what they found")
  .option("--triaged-by <name>", "who looked (default: unchanged)")
  .option("--triage-note <text>", "what they found; - reads stdin (default: unchanged)")
  .option("--append", "add the note below the stored one, instead of replacing it")
  .examples('escalation-queue stamp esc-7-1 --triaged-by watcher --triage-note "Waits for task 9"')
  .runs(() => import("./commands/stamp.ts"));

queueVerb(program, "amend <id>", "reword or add to a pending escalation, keeping the original")
  .option("--summary <text>", "the question in one line")
  .option("--detail <text>", "what is now known; - reads stdin")
  .option("--options <text>", "a possible answer; repeatable", collect)
  .option("--root-cause <text>", "the suspected cause")
  .option("--agent-role <role>", "who is amending")
  .examples('escalation-queue amend esc-7-1 --summary "Tests hang only on CI"')
  .runs(() => import("./commands/amend.ts"));

queueVerb(program, "pin <id>", "declare that something relies on an escalation staying open")
  .requiredOption("--declared-by <name>", "what relies on it; repeatable", collect)
  .option("--reason <text>", "why")
  .examples('escalation-queue pin esc-7-1 --declared-by task-9 --reason "The only reproduction"')
  .runs(() => import("./commands/pin.ts"));

queueVerb(program, "promote", "put escalations with one root cause before a person, as one question")
  .requiredOption("--task-id <id>", "the task to file the cluster under")
  .requiredOption("--agent-role <role>", "who is promoting")
  .requiredOption("--member-ids <id>", "an escalation in the cluster; repeatable", collect)
  .requiredOption("--root-cause <text>", "a pending cluster with this cause takes the members instead")
  .requiredOption("--summary <text>", "the question in one line")
  .option("--evidence <text>", "why they belong together; - reads stdin")
  .option("--options <text>", "a possible answer; repeatable", collect)
  .option("--category <slug>", "what kind of trouble (default: design_concern)")
  .option("--severity <severity>", "info, blocking, critical or urgent (default: the members' highest)")
  .examples(
    'escalation-queue promote --task-id 7 --agent-role watcher --member-ids esc-7-1 --member-ids esc-8-1 --root-cause db-pool --summary "Grow the pool?"',
  )
  .runs(() => import("./commands/promote.ts"));

queueVerb(program, "prune", "archive closed records, and delete those closed over 30 days ago")
  .option("--apply", "make the changes (default: only report them)")
  .examples("escalation-queue prune", "escalation-queue prune --apply")
  .runs(() => import("./commands/prune.ts"));

queueVerb(program, "where", "say which queue the other verbs would use")
  .option("--create", "create its folder, and make it known in the fleet root")
  .examples("escalation-queue where")
  .fixedOutput()
  .runs(() => import("./commands/where.ts"));

withRouteFlags(queueVerb(program, "mcp", "serve the queue's tools over MCP, on stdio or HTTP"))
  .option("--worker", "leave out the tools that resolve, stamp, amend and pin")
  .option("--identity <name>", "stdio: sign every ruling, stamp and amendment with this name")
  .option("--levels <list>", "stdio: resolve only these levels, as in 0,1")
  .option("--http <port>", "serve HTTP at /mcp; 0 picks a port", integer(0, 65535))
  .option("--host <address>", "HTTP: the address to bind (default: 127.0.0.1)")
  .option("--token-file <file>", "HTTP: require this file's bearer token; needed off loopback")
  .examples("escalation-queue mcp --identity worker --levels 0,1", "escalation-queue mcp --http 0")
  .fixedOutput()
  .runs(() => import("./commands/mcp.ts"));

pushAfterWrites();
program.start();
