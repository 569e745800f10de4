/** What each environment variable means. A test fails if the code reads one that is missing here. */
export const VARIABLES: Record<string, string> = {
  CLAUDE_FLEET_ROOT: "The fleet root. Default: `~/.claude/fleet`.",
  PROJECT_ROOT: "The project. Default: the repository's main checkout, or outside git the current folder.",
  WATCHBILL_DATABASE_URL: "Wins over the setting `database_url`.",
  WATCHBILL_PROJECT:
    "The project's name in a database. Default: `git config watchbill.project`, else its remote.",
  "PGPASSWORD PGSSLMODE PGSSL": "The database's password and TLS mode, where its address has none.",
  WATCHBILL_UNATTENDED:
    "`1` carries the prompts of Codex, `claude -p` and subagents, as `setup --unattended` does.",
  NTFY_TOKEN: "The bearer token of a protected ntfy server.",
  "HTTP_PROXY HTTPS_PROXY NO_PROXY": "A proxy for ntfy. Lower case works too.",
  NO_COLOR: "Turns colour off.",
  WATCHBILL_LOCK_TIMEOUT:
    "Seconds to wait for a lock, before `lock_timeout`. Default: 30. It is up to five times as long while other writers are making progress.",
  "CLAUDE_CONFIG_DIR CODEX_HOME": "Where the clients keep their settings.",
  "CLAUDE_CODE_SESSION_ID CODEX_THREAD_ID": "Set by the clients: the session that asks.",
  "CLAUDE_PID CLAUDE_CODE_SESSION_ATTENDED": "Set by Claude Code: its process, and whether it has a screen.",
  "WATCHBILL_LEASES WATCHBILL_LEASE WATCHBILL_LEASE_TOKEN":
    "Set by `lease-run`: the leases that its command holds, and the name and token that its writes carry.",
  DASHBOARD_KNOWN_PROJECT_ROOTS: "Comma-separated projects, for the brief and `queue-audit orphans`.",
  SITTING_NIGHTLY_CONFINED:
    "A folder. `prepare-sitting` then runs only `brief`, as with `--peek`, and `record`, from a `.json` file at the top of that folder. It refuses `--ledger`, `--preparation` and `--apply-closes`.",
  "ORCH_<SECTION>__<KEY>": "Overrides a key of the orchestrator's config.",
  WATCH_LOOP_SLICE: "Seconds between the example watch loop's looks for closed questions. Default: 30.",
  "GH_REPO GH_HOST": "As for `gh`. Set the host for GitHub Enterprise.",
  WATCHBILL_GH_TIMEOUT: "Seconds for one request to GitHub. Default: 30.",
  WATCHBILL_TRUSTED_LOGINS: "More logins whose questions `attend-queue` lists.",
  "WORK_ITEM_TRACKER_BINDING CLAUDE_PROJECT_DIR": "The binding file of `attend-queue`, or its folder.",
  "DISPATCH_URL LEGION_DAEMON_URL": "With both, `admission` uses Dispatch in place of GitHub.",
  "DISPATCH_TOKEN DISPATCH_TOKEN_FILE": "Dispatch's token.",
  "LEGION_OPERATOR_TOKEN LEGION_OPERATOR_TOKEN_FILE":
    "The token that lets `admission` change a status on Dispatch.",
  ADMISSION_HTTP_TIMEOUT: "Seconds for one request to Dispatch or the daemon. Default: 15.",
};
