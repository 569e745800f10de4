// Runs a burst of operations at once. One that has stopped stays stopped until no other can move, so its
// rivals always get their whole turn in the gap, however slow or busy the machine is.
import type { Child, Sandbox } from "@watchbill/testkit";
import { environmentOf, launch, preloading, type Running, reply, requestOf } from "./launch.ts";
import type { Event, Json, Operation, Planned, Result } from "./operation.ts";
import type { Workers } from "./workers.ts";

export class Scheduler {
  readonly #box: Sandbox;
  readonly #workers: Workers | undefined;
  readonly #idleServers: Child[] = [];

  /** Without workers, their operations get fresh processes. */
  constructor(box: Sandbox, workers?: Workers) {
    this.#box = box;
    this.#workers = workers;
  }

  async run<Op extends Operation>(burst: readonly Planned<Op>[]): Promise<Event<Op>[]> {
    const live = new Set<Child>();
    const events = burst.map(async (planned) => {
      const { child, result: pending } = this.#start(planned);
      live.add(child);
      const result = await pending;
      live.delete(child);
      const struckAt = /^#SIG\w+ (\w+)/m.exec(result.stderr)?.[1];
      return { ...planned, result, output: outputOf(planned.operation, result), struckAt };
    });
    // A process that waits for a lock in the database cannot say so, so there a stop lasts a fixed time.
    const isOnDatabase = this.#box.env.WATCHBILL_DATABASE_URL !== undefined;
    // Repeated, because a process announces its stop just before it stops.
    const timer = setInterval(
      () => {
        const children = [...live];
        const stopped = children.filter((child) => stateOf(child) === "#SIGSTOP");
        if (isOnDatabase) for (const child of stopped) child.kill("SIGCONT");
        else if (children.every((child) => stateOf(child) !== "#running")) stopped[0]?.kill("SIGCONT");
      },
      isOnDatabase ? 400 : 5,
    );
    return Promise.all(events).finally(() => clearInterval(timer));
  }

  #start(planned: Planned): Running {
    const { operation, runner } = planned;
    if (runner === "MCP server") return this.#callServer(operation);
    if (runner === "worker" && this.#workers) {
      const env = { ...this.#box.env, ...environmentOf(planned) };
      return this.#workers.start({ argv: operation.argv, cwd: this.#box.project, env });
    }
    const child = launch(this.#box, planned);
    return { child, result: child.finished };
  }

  #callServer(operation: Operation): Running {
    const [program = "", ...args] = operation.argv;
    const child = this.#idleServers.pop() ?? this.#box.start(program, args, { env: preloading() });
    const result = reply(child, requestOf(operation), ({ stdout, stderr }) => {
      if (!stdout.endsWith("\n")) return undefined;
      this.#idleServers.push(child);
      return { exitCode: 0, stdout, stderr };
    });
    return { child, result };
  }
}

function stateOf({ stderr }: Child): string {
  return stderr.match(/^#(?:SIGSTOP|waiting|running)/gm)?.at(-1) ?? "#running";
}

function outputOf({ tool }: Operation, { stdout }: Result): Json {
  if (stdout === "") return undefined;
  const printed = JSON.parse(stdout);
  return tool ? (printed.result?.structuredContent ?? { error: stdout, code: "protocol" }) : printed;
}
