import { join } from "node:path";
import { sandbox } from "@watchbill/testkit";

export const ONE = "one@example.com";
export const TWO = "two@example.com";

export const inSeconds = (seconds: number) => Math.floor(Date.now() / 1000) + seconds;
export const iso = (seconds: number) => new Date(seconds * 1000).toISOString().replace(".000", "");

export function limits(used: number, resets_at = inSeconds(3600)) {
  return { five_hour: { used_percentage: used, resets_at } };
}

export function machine() {
  const box = sandbox();
  const folder = join(box.home, ".claude", "rate-limit-guard");
  const snapshotFile = join(folder, "rate-limits.json");
  return {
    box,
    folder,
    snapshotFile,
    stopsFile: join(folder, "stop-events.jsonl"),
    logIn: (emailAddress: string, where = box.home) =>
      box.write({ ".claude.json": { oauthAccount: { emailAddress } } }, where),
    report: (rate_limits: object, email?: string, age = 0) =>
      box.write({ [snapshotFile]: { captured_at: iso(inSeconds(-age)), account: { email }, rate_limits } }),
    guard: (args: string[], input: object | string = "", env = {}) =>
      box.run("rate-guard", args, { input: typeof input === "string" ? input : JSON.stringify(input), env }),
  };
}
