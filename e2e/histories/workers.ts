// Starting Node costs ten times as much as a verb's work, so most operations run in workers.
import { fileURLToPath } from "node:url";
import { type Child, REPOSITORY, Sandbox } from "@watchbill/testkit";
import { build } from "rolldown";
import { preloading, type Running, reply } from "./launch.ts";
import type { Request } from "./worker.ts";

const PACKAGES = {
  "decision-registry": "decision-registry",
  "escalation-queue": "escalation-queue",
  "lease-cli": "lease-cli",
  "prepare-sitting": "sitting",
};

/** A fault that is put into the workers' copy of the product, to see whether a history notices. */
export interface Flaw {
  /** The end of a source file's path. */
  file: string;
  from: string | RegExp;
  to: string;
}

export class Workers {
  readonly #box = new Sandbox();
  readonly #idle: Child[] = [];

  static async build(flaw?: Flaw): Promise<Workers> {
    const workers = new Workers();
    let isFlawed = false;
    const transform = (code: string, id: string): string | undefined => {
      if (flaw === undefined || !id.endsWith(flaw.file)) return undefined;
      const flawed = code.replace(flaw.from, flaw.to);
      isFlawed = flawed !== code;
      return flawed;
    };
    const binaries = Object.entries(PACKAGES).map(([name, folder]) => [
      name,
      `packages/${folder}/src/bin.ts`,
    ]);
    await build({
      cwd: REPOSITORY,
      input: {
        worker: fileURLToPath(new URL("worker.ts", import.meta.url)),
        ...Object.fromEntries(binaries),
      },
      platform: "node",
      external: ["@photostructure/sqlite"],
      plugins: flaw ? [{ name: "flaw", transform }] : [],
      logLevel: "silent",
      output: {
        dir: workers.#box.project,
        format: "cjs",
        entryFileNames: "[name].cjs",
        chunkFileNames: "[name]-[hash].cjs",
        dynamicImportInCjs: false,
      },
    });
    if (flaw && !isFlawed) throw new Error(`${flaw.file} no longer has ${flaw.from}`);
    return workers;
  }

  start(request: Request): Running {
    // Each lock is a fork, whose cost grows with the heap.
    const flags = ["--max-semi-space-size=2", this.#box.path("worker.cjs")];
    const child = this.#idle.pop() ?? this.#box.start("node", flags, { env: preloading() });
    const result = reply(child, JSON.stringify(request), ({ stdout, stderr }) => {
      const exit = /#exit (\d+)\n$/.exec(stdout);
      if (exit === null || !stderr.includes(exit[0])) return undefined;
      this.#idle.push(child);
      return { exitCode: Number(exit[1]), stdout: stdout.slice(0, exit.index), stderr };
    });
    return { child, result };
  }

  dispose(): void {
    this.#box.dispose();
  }
}
