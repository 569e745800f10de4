import { expect, test } from "vitest";
import { inSeconds, machine, ONE, TWO } from "./helpers.ts";

const weekly = (used_percentage: number, resets_at: number) => ({
  seven_day: { used_percentage, resets_at },
});

/** Another program writes the snapshot here, and gives every reading to whoever is logged in. */
function twoAccounts() {
  const { guard, logIn, report } = machine();
  let login: string;
  const [oldReset, newReset] = [inSeconds(5 * 86_400), inSeconds(2 * 86_400)];
  const adviceAfter = async (rate_limits: object) => {
    report(rate_limits, login);
    const { exitCode, json } = await guard(["check"]);
    return [exitCode, json.reason];
  };
  return {
    guard,
    logIn(email: string) {
      login = email;
      logIn(email);
    },
    idle: (used: number = 93) => adviceAfter(weekly(used, oldReset)),
    busy: (used: number) => adviceAfter(weekly(used, newReset)),
  };
}

test("an idle session that repeats the old account's reading neither starts nor ends a pause", async () => {
  const { logIn, idle, busy } = twoAccounts();
  logIn(ONE);
  expect(await idle()).toEqual([75, "threshold"]);
  logIn(TWO);
  expect(await busy(4)).toEqual([0, "under_threshold"]);
  expect(await idle()).toEqual([0, "other_account"]);
  expect(await busy(5)).toEqual([0, "under_threshold"]);
  expect(await busy(95)).toEqual([75, "threshold"]);
  expect(await idle()).toEqual([75, "latched"]);
  expect(await idle(80)).toEqual([75, "latched"]);
  logIn(ONE);
  await busy(96);
  expect(await idle()).toEqual([75, "threshold"]);
});

test("the new account's own window is remembered when it comes after the switch was seen", async () => {
  const { guard, logIn, idle, busy } = twoAccounts();
  logIn(ONE);
  await idle();
  logIn(TWO);
  expect((await guard(["check"])).json.reason).toBe("account_switched");
  expect(await busy(4)).toEqual([0, "under_threshold"]);
  expect(await idle()).toEqual([0, "other_account"]);
});
