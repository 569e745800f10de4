import { describe, expect, test } from "vitest";
import { findProgram } from "./locations.ts";

/**
 * A group of tests that drive other programs. Where one is missing the group is reported as skipped,
 * or fails if `WATCHBILL_REQUIRE_PROGRAMS` is set, as it is in CI. `npm test` also reports the slow
 * groups, those in `*.programs.test.ts`, as skipped: `npm run test:programs` runs them.
 */
export function needs(
  programs: string | readonly string[],
  title: string,
  define: () => void,
  find: (program: string) => string | undefined = findProgram,
): void {
  const missing = [programs].flat().filter((program) => find(program) === undefined);
  const isSlow = expect.getState().testPath?.endsWith(".programs.test.ts");
  if (isSlow && process.env.WATCHBILL_QUICK_TESTS) {
    reportSkipped(
      title,
      `needs ${[programs].flat().join(" and ")}, and is left to \`npm run test:programs\``,
    );
  } else if (missing.length === 0) {
    describe(title, define);
  } else if (process.env.WATCHBILL_REQUIRE_PROGRAMS) {
    test(title, () => expect.fail(`This test needs ${missing.join(" and ")}.`));
  } else {
    reportSkipped(title, `needs ${missing.join(" and ")}, which was not found`);
  }
}

function reportSkipped(title: string, reason: string): void {
  test(title, ({ skip }) => {
    process.stderr.write(`Not run: "${title}" ${reason}.\n`);
    skip(reason);
  });
}
