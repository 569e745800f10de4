import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["packages/*/test/**/*.test.ts", "e2e/**/*.test.ts"],
    setupFiles: ["testkit/src/setup.ts"],
    // Most tests wait on child processes, so one worker a core would leave the cores idle.
    maxWorkers: availableParallelism() + 1,
    // A bound on a hang, not a speed target: those are in bench/.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
