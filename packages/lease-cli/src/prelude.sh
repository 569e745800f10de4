# Runs before Node, which resets ignored signals and mixes its own descriptors with those it inherits.
# inheritance.ts reads what is noted here. This text also has to pass for a JavaScript comment.
if [ "$1" = lease-run ]; then
  WATCHBILL_INHERITED=
  # A signal that was ignored when the shell started cannot be trapped.
  for watchbill_item in HUP INT QUIT TERM USR1 USR2 ALRM PIPE; do
    watchbill_ignored=$watchbill_item
    trap watchbill_ignored= "$watchbill_item"
    kill -s "$watchbill_item" $$
    trap - "$watchbill_item"
    WATCHBILL_INHERITED="$WATCHBILL_INHERITED $watchbill_ignored"
  done
  for watchbill_item in /dev/fd/[0-9]*; do
    if [ -e "$watchbill_item" ] && ! [ "$watchbill_item" -ef "$0" ]; then
      WATCHBILL_INHERITED="$WATCHBILL_INHERITED ${watchbill_item#/dev/fd/}"
    fi
  done
  # This shell may drop variables with names such as `app.mode`.
  WATCHBILL_ODD_VARIABLES=$({ LC_ALL=C grep -zav '^[A-Za-z_][A-Za-z0-9_]*=' /proc/$$/environ | base64; } 2>/dev/null)
  export WATCHBILL_INHERITED WATCHBILL_ODD_VARIABLES
fi
exec node "$0" "$@"
