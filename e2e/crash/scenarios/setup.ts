import type { Scenario } from "../scenario.ts";

// Codex alone: Claude Code's plugin is thirty more files, written by the same code.
const files = { "../home/.codex/config.toml": '# Mine\nmodel = "gpt"\n' };

// With --json the preview goes to stderr, so the first thing printed is the result.
export const SETUP: Scenario[] = [
  { title: "set up a client", command: "watchbill setup --yes --json", files },
  {
    title: "take a client's set-up out",
    command: "watchbill setup --yes --json --remove",
    files,
    // If it comes back, it lists only what is gone.
    expendable: /watchbill-setup\.json$/,
    arrange: (box) => box.run("watchbill", ["setup", "--yes"]),
  },
];
