import { join } from "node:path";
import { readEscalation } from "@watchbill/escalations";
import { answerAttempts } from "@watchbill/questions/answers/answer";
import { applyRecorded } from "@watchbill/questions/answers/apply";
import { parseToken } from "@watchbill/questions/answers/tokens";
import { presentSitting } from "@watchbill/questions/sitting";
import { escalationBuilder, sandbox } from "@watchbill/testkit";
import { vi } from "vitest";
import { briefLines } from "../src/brief/text.ts";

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
  const present = (sources = {}) => presentSitting({ now, ...sources }, sources);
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
    record: (id, queue = MAIN) => readEscalation({ dir: box.path(queue) }, id),
    decision: (id) => box.readJson(box.fleet, "decisions", `${id}.json`),
    ledger: () => box.readJson(join(box.fleet, "sitting", "ledger.json")),
    cli: (args, options = {}) => box.run("prepare-sitting", args, options),
    present,
    text: async (sources = {}) => briefLines(await present(sources)).join("\n"),
    answer: async (...tokens) => told(await answerAttempts({ now }, tokens.map(parseToken))),
    apply: async (options = {}) => told(await applyRecorded({ now, ...options })),
  };
}

export const numbers = (items) => items.map(({ number, id }) => `${number} ${id}`);
