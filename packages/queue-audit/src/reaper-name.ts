/** Who an orphan's close is credited to. It is apart from the reaper, so that `--help` loads nothing. */
export const REAPER = "orphaned-recon-escalation-reaper";
