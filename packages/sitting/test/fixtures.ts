import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { answerQuestions } from "@watchbill/questions/answers/answer";
import { applyRecorded } from "@watchbill/questions/answers/apply";
import { confirmReading, presentSitting } from "@watchbill/questions/sitting";
import { escalationSchema } from "@watchbill/shared/schemas/escalation";
import { userAtHost } from "@watchbill/shared/session/user";
import { openContext } from "@watchbill/storage";
import { escalationBuilder, sandbox } from "@watchbill/testkit";
import { vi } from "vitest";
import { briefOf } from "../src/brief/prose.ts";
import { briefLines } from "../src/brief/text.ts";
import { parseToken } from "../src/tokens.ts";

export const NOW = "2026-03-02T08:00:00+00:00";
export const MAIN = "data/escalations";
export const RECON = "data/reconciliation/escalations";

export const escalation = escalationBuilder((id) => ({
  category: "design_concern",
  summary: `About ${id.slice(4)}`,
  timestamp: "2026-03-02T07:00:00+00:00",
  level: 2,
  options: ["Keep it", "Drop it"],
}));

// The same reader as a binary that this process starts.
const reader = { who: userAtHost(), process: process.pid, form: "text" };
const SCRIPT = { session: null };

const held = (evidence) => ({ held: true, evidence });
export const ALL_FACTS = {
  ruling: { ...held("ruled in commit abc"), source_kind: "commit_message" },
  names_this_record: held("it names the record"),
  executed: held("abc is on main"),
  session_terminated: held("ended on Monday"),
  pins_recovery: [],
};

/** A sandbox that both the binary and in-process calls see as their machine. */
export function desk(files = {}) {
  const box = sandbox(files);
  vi.stubEnv("CLAUDE_FLEET_ROOT", box.fleet);
  vi.stubEnv("PROJECT_ROOT", box.project);
  const now = Date.parse(NOW);
  const told = async ({ results, settle }) => {
    await settle();
    return results;
  };
  const context = () => openContext({ caller: SCRIPT });
  const present = async (sources = {}) => {
    const audience = sources.audience ?? reader;
    const sitting = await presentSitting(await context(), { now, ...sources }, audience, sources);
    if (typeof audience !== "string") await confirmReading(await context(), sitting, audience);
    return sitting;
  };
  const send = async (answers, options = {}) =>
    told(await answerQuestions(await context(), { now }, answers, { surface: "answer", reader, ...options }));
  const record = (id, queue = MAIN) => {
    const files = existsSync(box.path(queue)) ? readdirSync(box.path(queue), { recursive: true }) : [];
    const file = files.find((path) => path.match(`^(archive/.*/)?${id}.json$`));
    return file && escalationSchema.parse(box.readJson(queue, file));
  };
  return {
    box,
    queue: box.path(MAIN),
    key: (id, queue = MAIN) => ["esc", box.path(queue), id],
    file: (id, fields = {}, queue = MAIN) => box.write({ [`${queue}/${id}.json`]: escalation(id, fields) }),
    park: (id, fields = {}) =>
      box.write(
        {
          [`decisions/${id}.json`]: {
            id,
            state: "open",
            project: "shop",
            text: `Decide ${id}`,
            filed_at: NOW,
            ...fields,
          },
        },
        box.fleet,
      ),
    prepare: (...preparations) => box.write({ "sitting/preparation.json": { preparations } }, box.fleet),
    record,
    decision: (id) => box.readJson(box.fleet, "decisions", `${id}.json`),
    ledger: () => box.readJson(join(box.fleet, "sitting", "ledger.json")),
    cli: (args, options = {}) => box.run("prepare-sitting", args, options),
    present,
    context,
    send,
    text: async (sources = {}) =>
      briefLines(await briefOf(await context(), await present(sources))).join("\n"),
    answer: (...tokens) => send(tokens.flatMap(parseToken)),
    resolveOnly: (...tokens) => send(tokens.flatMap(parseToken), { recordOnly: true }),
    apply: async (options = {}) => told(await applyRecorded(await context(), { now, ...options })),
  };
}

export const numbers = (items) => items.map(({ number, id }) => `${number} ${id}`);
