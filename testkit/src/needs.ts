import { describe, test } from "vitest";
import { findProgram } from "./locations.ts";

/**
 * A group of tests that drive other programs. Where one is missing the group is reported as skipped,
 * or fails if `WATCHBILL_REQUIRE_PROGRAMS` is set, as it is in CI.
 */
export function needs(programs: string | readonly string[], title: string, define: () => void): void {
  const missing = [programs].flat().filter((program) => findProgram(program) === undefined);
  if (missing.length === 0) {
    describe(title, define);
    return;
  }
  test(title, ({ skip }) => {
    const reason = `needs ${missing.join(" and ")} on the PATH`;
    if (process.env.WATCHBILL_REQUIRE_PROGRAMS) throw new Error(`This test ${reason}.`);
    process.stderr.write(`Not run: "${title}" ${reason}.\n`);
    skip(reason);
  });
}
