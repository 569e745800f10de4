import { defineConfig } from "vitest/config";

// These tests need the npm registry and build the repository several times, so `npm test` leaves them out.
export default defineConfig({
  test: { include: ["e2e/install/*.online.ts"], testTimeout: 900_000, hookTimeout: 900_000 },
});
