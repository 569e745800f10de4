import { once } from "node:events";
import { FileLeases } from "@watchbill/storage/files/leases";
import { expect, test } from "vitest";
import { whileHolding } from "../src/index.ts";
import { LIVE, leases } from "./helpers.ts";

test("a waiter takes over from a holder that dies, with a higher token, and releases", async () => {
  const { box, plant } = leases();
  const store = new FileLeases(box.fleet);
  const other = box.start("sleep", ["600"]);
  plant({ pid: other.pid, runner_pid: other.pid, token: 2 ** 50 });
  expect(await whileHolding(store, "w", async () => "ran", { wait: false })).toBeUndefined();
  const onHeld = () => other.kill("SIGKILL");
  expect(await whileHolding(store, "w", async ({ token }) => token, { onHeld })).toBe(2 ** 50 + 1);
  expect(await store.read("w")).toBeUndefined();
});

test("a holder that lives but has stopped renewing is replaced", async () => {
  const { box, plant } = leases();
  plant({ pid: LIVE, runner_pid: LIVE, ttl_secs: 60 }, 61);
  expect(await whileHolding(new FileLeases(box.fleet), "w", async () => "ran", { wait: false })).toBe("ran");
});

test("the work is told when the lease has gone to another, whose lease stays", async () => {
  const { box, file, plant } = leases();
  const work = async ({ signal }) => {
    plant({ session_slug: "successor" });
    await once(signal, "abort");
    return signal.reason.code;
  };
  expect(await whileHolding(new FileLeases(box.fleet), "w", work, { ttl: 300 })).toBe("lease_lost");
  expect(box.readJson(file()).session_slug).toBe("successor");
});
