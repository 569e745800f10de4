import { constants } from "node:os";
import { note } from "@watchbill/shared/cli";
import { EXIT } from "@watchbill/shared/errors";

const SIGNAL_EXIT_BASE = 128;
const FATAL_SIGNALS = ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGSTKFLT"] as const;

const OUTCOMES: Readonly<Record<number, string>> = {
  [EXIT.done]: "FIRED",
  [EXIT.timedOut]: "CEILING",
  143: "KILLED",
  144: "KILLED",
};

/**
 * Ends stderr with the line that callers branch on. It is made from the exit code as the process ends,
 * so the two cannot disagree, whatever went wrong. A usage error has none.
 */
export function markOutcomeOnExit(onlyErrors: boolean): void {
  for (const signal of FATAL_SIGNALS.filter((name) => name in constants.signals)) {
    process.on(signal, () => process.exit(SIGNAL_EXIT_BASE + constants.signals[signal]));
  }
  process.on("exit", (code) => {
    if (code === EXIT.usage || (onlyErrors && code in OUTCOMES)) return;
    note(`WATCHER_REARM_OUTCOME: ${OUTCOMES[code] ?? "ERROR"} exit=${code}`);
  });
}
