import { sandbox } from "@watchbill/testkit";
import { expect } from "vitest";

export const PUSH = "OK to push?";

/** A repository with no set-up, and ways to act in it as a session, as a script or as its person. */
export function repository() {
  const box = sandbox();
  box.repository({ a: "" });
  const actor = (env, cwd) => {
    const run = (...args) => box.run("escalation-queue", args, { env, cwd });
    return Object.assign(run, {
      in: (folder) => actor(env, folder),
      short: (...args) => box.run("watchbill", args, { env, cwd }),
      start: (...args) => box.start("escalation-queue", args, { env, cwd }),
      ask: async (...args) => (await run("ask", PUSH, ...args)).json.id,
      answers: async () => (await run("answers")).json.map(({ resolution }) => resolution),
      hook: (fields = {}) => {
        const event = { session_id: env.CLAUDE_CODE_SESSION_ID, cwd: box.path(cwd), ...fields };
        return box.run("escalation-queue", ["start-hook"], { input: JSON.stringify(event) });
      },
    });
  };
  const session = (id, more = {}) => actor({ CLAUDE_CODE_SESSION_ID: id, ...more }, ".");
  const script = actor({}, ".");
  const answer = async (id, text, cwd = ".") =>
    expect(await script.in(cwd)("resolve", id, "--resolution", text)).toMatchObject({ exitCode: 0 });
  return { box, session, script, answer, a: session("session-a"), b: session("session-b") };
}
