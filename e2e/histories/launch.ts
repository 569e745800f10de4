import { fileURLToPath } from "node:url";
import type { Child, Sandbox } from "@watchbill/testkit";
import type { Operation, Planned, Result } from "./operation.ts";

export interface Running {
  child: Child;
  result: Promise<Result>;
}

export function preloading(): NodeJS.ProcessEnv {
  return {
    NODE_OPTIONS: `--require ${JSON.stringify(fileURLToPath(new URL("faults.cjs", import.meta.url)))}`,
  };
}

export function environmentOf({ operation, fault }: Planned): NodeJS.ProcessEnv {
  return { ...operation.env, HISTORY_FAULT: fault && `${fault.signal}@${fault.step}` };
}

export function requestOf({ tool }: Operation): string {
  return JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: tool });
}

/** Runs an operation in a fresh process of the built binary. */
export function launch(box: Sandbox, planned: Planned): Child {
  const { operation } = planned;
  const [program = "", ...args] = operation.argv;
  const input = operation.tool ? `${requestOf(operation)}\n` : (operation.input ?? "");
  return box.start(program, args, { env: { ...preloading(), ...environmentOf(planned) }, input });
}

/** Sends a line to a process that lives on, and waits until `read` finds a whole reply or the process dies. */
export function reply(
  child: Child,
  line: string,
  read: (child: Child) => Result | undefined,
): Promise<Result> {
  child.stdout = "";
  child.stderr = "";
  child.process.stdin.write(`${line}\n`);
  return new Promise((resolve) => {
    const look = (): void => {
      const result = child.running ? read(child) : child.finished;
      if (result === undefined) child.process.once("output", look);
      else resolve(result);
    };
    look();
  });
}
