import type { VerbDetails } from "@watchbill/shared/cli";

const ALWAYS_ZERO = { 0: "always, even for a refusal: read the first line" };

const RESULT = {
  output: [
    "`result=` `applied`; `absent` (there is no lease, so claim again); `refused` (a second line names the holder); `forced`; or `faulted` (storage failed).",
  ],
  exits: ALWAYS_ZERO,
};

export const details: Record<string, VerbDetails> = {
  "lease-claim": {
    output: [
      "`decision=` `acquired`; `stand-down`; or `proceed`, to go on without it, by `--policy` or after a storage fault. Then a sentence.",
      "`holder_liveness=` `none`, `held`, or `orphaned`: its pid is gone, so tell the operator.",
      "`slug=`, which is yours, and `holder_record=` `active`, `exited`, `absent`, `unreadable` or `unlinked`. A fault leaves out the `holder_` lines.",
      "With `--json`, `acquired` has a `token`, which is higher for each new holder.",
    ],
    notes: [
      "The slug is `<name>-$CLAUDE_PID`. Under `claude agents`, whose sessions share a pid, it adds the session's id, and the pid is 0.",
      "With pid 0, stderr says `DEGRADED`: only heartbeats keep the lease. A second claim is `acquired`, except with `--slug` and pid 0.",
    ],
    exits: ALWAYS_ZERO,
  },
  "lease-heartbeat": RESULT,
  "lease-release": RESULT,
  "lease-run": {
    notes: [
      "The command's own lease verbs, and `watcher-rearm --lease`, act as the holder, whose slug is `<name>-run-<pid>-<random>`.",
      "If the lease passes to someone else, the command gets TERM, and KILL after a tenth of the TTL. If it is only released, the command goes on.",
      "It exits as the command does, or with 128 plus its signal.",
    ],
    exits: {
      1: "the lease cannot be stored",
      75: "someone else holds it, or took it",
      127: "no such command",
    },
  },
  "lease-show": {
    output: [
      "Lines of `key=value`, as far as they are known: `name`, `state` (`held`, `unreadable` or `absent`), `holder_slug`, `holder_pid`, `holder_pid_alive`, `heartbeat_ts`, `heartbeat_age_secs`, `reclaimable`, `holder_record` and `holder_record_slug`.",
    ],
    exits: { 0: "always" },
  },
  "lease-list": { output: ["A list, with the keys of `lease-show`."] },
  "lease-reap": {
    output: ["Nothing, or with `--json` their names."],
    exits: { 0: "always; a failure is a warning" },
  },
};
