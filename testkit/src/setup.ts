// Runs before every test file, so that code called in-process cannot reach the real fleet root either.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, afterEach, vi } from "vitest";

for (const name of Object.keys(process.env)) {
  if (
    /^(CLAUDE|CODEX_|WATCHBILL_(DATABASE_URL|UNATTENDED)|ORCH_|PROJECT_ROOT$|DASHBOARD_|NTFY_)|^(https?|all|no)_proxy$/i.test(
      name,
    )
  )
    delete process.env[name];
}
const home = mkdtempSync(join(tmpdir(), "watchbill-home-"));
process.env.HOME = home;
process.env.CLAUDE_FLEET_ROOT = join(home, "fleet");
afterAll(() => rmSync(home, { recursive: true, force: true }));
afterEach(() => vi.unstubAllEnvs());

fc.configureGlobal({ seed: Number(process.env.WATCHBILL_TEST_SEED ?? 1) });
