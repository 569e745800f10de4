/** A command line, and what it reads on stdin. */
export type Call = readonly [words: readonly string[], input?: string];

export const SESSION = "build";

const words = (line: string): Call => [line.split(" ")];

/** Two questions with the same words, of which the first is answered and collected. */
function questions(asking: string, answering: string, first: number): Call[] {
  const ask = (detail: string): Call => [
    [asking, "ask", "Keep the old importer?", "--detail", detail, "--option", "Yes", "--option", "No"],
  ];
  const brief = words(answering === "watchbill" ? answering : `${answering} brief`);
  return [
    ask(`Through ${asking}.`),
    brief,
    words(`${answering} answer ${first}=A`),
    brief,
    words(`${asking} wait esc-ask-${first}`),
    ask(`Again through ${asking}.`),
    brief,
  ];
}

function hook(name: string): Call {
  const event = {
    session_id: SESSION,
    cwd: ".",
    prompt: "Go on",
    tool_name: "Bash",
    tool_input: { command: "ls" },
  };
  return [["watchbill", "hook", name], JSON.stringify(event)];
}

/** The calls that are made most often, in an order in which each succeeds in a new repository. */
export const COMMON_CALLS: readonly Call[] = [
  ...questions("watchbill", "watchbill", 1),
  ...questions("escalation-queue", "prepare-sitting", 3),
  ...["start", "prompt", "before-ask", "end"].map(hook),
  words("escalation-queue file --task-id 7 --agent-role coder --category task_failure --summary Stuck"),
  words("decision-registry write-decision --id d1 --project shop --escalations-dir . --text Ship?"),
  words("lease-cli lease-claim --name watcher-shop"),
  words("lease-cli lease-heartbeat --name watcher-shop"),
  words("watch-shift start"),
  words("watch-shift next --timeout 0"),
];
