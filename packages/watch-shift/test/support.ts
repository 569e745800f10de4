import { escalationBuilder, sandbox } from "@watchbill/testkit";

export const QUEUE = "data/escalations";
export const PREPARE = [
  "--question",
  "Retry?",
  "--option",
  "Yes",
  "--option",
  "No",
  "--recommend",
  "a",
  "--evidence",
  "It is back",
];

const record = escalationBuilder(() => ({ level: 2, category: "question" }));

export const recordFile = (id, fields = {}) => ({ [`${QUEUE}/${id}.json`]: record(id, fields) });

/** A project whose watcher has started. */
export async function watching(files = {}, env = {}) {
  const box = sandbox({ [`${QUEUE}/.keep`]: "", ...files });
  Object.assign(box.env, env);
  const session = { env: { CLAUDE_PID: `${process.pid}`, CLAUDE_CODE_SESSION_ID: "watcher" } };
  const begin = (...args) => box.start("watch-shift", args, { ...session, input: "" });
  const shift = (...args) => begin(...args).finished;
  const next = async (...args) => (await shift("next", "--timeout", "0", ...args)).json.items;
  const brief = async () => (await box.run("prepare-sitting", ["brief"])).stdout;
  return { box, session, begin, shift, next, brief, started: (await shift("start")).json };
}
