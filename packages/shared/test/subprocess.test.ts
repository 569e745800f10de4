import { sandbox } from "@watchbill/testkit";
import { expect, test } from "vitest";
import { runProgram } from "../src/subprocess.ts";

const options = { env: process.env, timeout: 100_000, input: "" };

test("says why a program failed or did not start", async () => {
  expect(await runProgram("sh", ["-c", "exit 3"], options)).toMatchObject({
    failure: "exit code 3",
    status: 3,
  });
  expect(await runProgram("no-such-program", [], options)).toMatchObject({
    failure: expect.stringContaining("cannot run no-such-program"),
    status: "ENOENT",
  });
});

test("a program need not read its input", async () => {
  const { failure } = await runProgram("true", [], { ...options, input: "x".repeat(2 ** 20) });
  expect(failure).toBeUndefined();
});

test("does not wait for something that a program leaves running", async () => {
  const script = "echo done; while [ -e running ]; do sleep 0.2; done &";
  const cwd = sandbox({ running: "" }).project;
  expect(await runProgram("sh", ["-c", script], { ...options, cwd })).toEqual({
    stdout: "done\n",
    stderr: "",
    status: 0,
  });
});
