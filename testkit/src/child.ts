import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { constants } from "node:os";
import { setTimeout as delay } from "node:timers/promises";

export interface Finished {
  /** As a shell reports it: 128 plus the number of a fatal signal. */
  exitCode: number;
  signal: NodeJS.Signals | null;
  stdout: string;
  stderr: string;
  /** Stdout, split into lines. */
  lines: string[];
  /** Stdout, parsed when read. */
  readonly json: ReturnType<typeof JSON.parse>;
}

/** A running program in a process group of its own. */
export class Child {
  readonly process: ChildProcessWithoutNullStreams;
  readonly finished: Promise<Finished>;
  stdout = "";
  stderr = "";
  #ended = false;

  constructor(program: string, args: readonly string[], cwd: string, env: NodeJS.ProcessEnv) {
    this.process = spawn(program, args, { cwd, env, detached: true });
    for (const stream of ["stdout", "stderr"] as const) {
      this.process[stream].setEncoding("utf8").on("data", (text: string) => {
        this[stream] += text;
        this.process.emit("output");
      });
    }
    // A program may end without reading its input.
    this.process.stdin.on("error", () => {});
    this.finished = new Promise((resolve, reject) => {
      this.process.on("error", reject).on("close", (status, signal) => {
        this.#ended = true;
        this.process.emit("output");
        resolve(describeEnd(status, signal, this.stdout, this.stderr));
      });
    });
  }

  /** True until the program has ended and nothing that it started holds its output open. */
  get running(): boolean {
    return !this.#ended;
  }

  get pid(): number {
    if (this.process.pid === undefined) throw new Error(`${this.process.spawnfile} did not start`);
    return this.process.pid;
  }

  /** Resolves once the program has printed `pattern` on either stream; rejects if it ends first. */
  printed(pattern: RegExp): Promise<RegExpMatchArray> {
    return new Promise((resolve, reject) => {
      const check = (): void => {
        const match = this.stderr.match(pattern) ?? this.stdout.match(pattern);
        if (match) resolve(match);
        else if (this.#ended) reject(new Error(`ended without ${pattern}:\n${this.stdout}${this.stderr}`));
        else this.process.once("output", check);
      };
      check();
    });
  }

  /** Signals the program alone. */
  kill(signal: NodeJS.Signals = "SIGTERM"): void {
    this.process.kill(signal);
  }

  /** Signals the program and everything that it started. */
  killGroup(signal: NodeJS.Signals = "SIGKILL"): void {
    try {
      process.kill(-this.pid, signal);
    } catch {
      // The whole group has ended.
    }
  }
}

function describeEnd(
  status: number | null,
  signal: NodeJS.Signals | null,
  stdout: string,
  stderr: string,
): Finished {
  const finished = {
    exitCode: signal === null ? (status ?? 0) : 128 + constants.signals[signal],
    signal,
    stdout,
    stderr,
    lines: stdout === "" ? [] : stdout.replace(/\n$/, "").split("\n"),
  };
  // Not enumerable, so that matchers and failure reports do not parse output that is not JSON.
  return Object.defineProperty(finished, "json", {
    get: (): unknown => {
      if (stdout === "") throw new Error(`no output (exit ${finished.exitCode}):\n${stderr}`);
      return JSON.parse(stdout);
    },
  }) as Finished;
}

/** Waits for a state that no output line announces, such as a file that another process writes. */
export async function until<T>(probe: () => T | Promise<T>): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await delay(15)) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`never became true: ${probe}`);
}
