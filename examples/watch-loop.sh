#!/bin/sh
# An unattended watcher. It parks each pending escalation as a decision for a person, and closes the
# decision once the escalation is closed. See docs/watch-loop.md.
#
#   watch-loop.sh [PROJECT_ROOT]
set -u

slice=${WATCH_LOOP_SLICE:-30}
longest_rest=60

log() { printf '%s %s\n' "$(date +%H:%M:%S)" "$*"; }

# Find the queue, then start again under a lease named for it. A second loop exits 75 here.
if [ "${1-}" != --leased ]; then
  case $#:${1-} in
    0: | 1:[!-]*) ;;
    *) echo "usage: watch-loop.sh [PROJECT_ROOT]" >&2 && exit 2 ;;
  esac
  case $slice in
    0* | *[!0-9]*) echo "WATCH_LOOP_SLICE must be a whole number of seconds, from 1" >&2 && exit 2 ;;
  esac
  where=$(escalation-queue where --create ${1+--project-root "$1"}) || exit
  fact() { printf '%s\n' "$where" | sed -n "s/^$1=//p"; }
  queue=$(fact queue_dir) project=$(fact project)
  # An orchestrator has its own tiers for levels 0 and 1.
  if [ "$(fact orchestrator)" = true ]; then level=2; else level=; fi
  exec lease-cli lease-run --name "$(fact loop_lease)" -- \
    sh "$0" --leased "$queue" "$project" "$level" "$(fact loop_exclude_file)"
fi

queue=$2 project=$3 level=$4 exclude=$5

# A shell runs no trap while a command is in the foreground, so long waits go through `wait`.
child=
interruptibly() {
  "$@" &
  child=$!
  wait "$child"
  set -- $?
  child=
  return "$1"
}
stop() {
  [ -z "$child" ] || { kill "$child" && wait "$child"; } 2>/dev/null
  exit "$1"
}
trap 'stop 129' HUP
trap 'stop 130' INT
trap 'stop 143' TERM

# Blocks until something needs parking (0) or the slice ends (124). The watcher scans the queue after
# it starts to watch, so nothing that was filed between two arms is missed.
arm() {
  set -- --queue-dir "$queue" --exclude-file "$exclude" ${level:+--level "$level"} --timeout "$1"
  for id in $unparked; do set -- "$@" --exclude-id "$id"; done
  interruptibly watcher-rearm --quiet "$@" >/dev/null
}

# Parks whatever is new, and succeeds if there was any. What cannot be parked is kept from waking the
# next arm, in memory since the disk may be full, and is tried again after it.
drain() {
  unparked='' found=false
  for id in $(escalation-queue list --queue-dir "$queue" ${level:+--level "$level"} --ids); do
    grep -qsxF -e "$id" "$exclude" && continue
    if decision-registry park --queue-dir "$queue" --project "$project" --exclude-file "$exclude" \
      --session-id watch-loop -- "$id" >/dev/null; then
      log "parked $id"
    else
      log "could not park $id"
      unparked="$unparked $id"
    fi
    found=true
  done
  $found
}

reap() {
  decision-registry reap-decisions --project "$project" --escalations-dir "$queue" |
    while read -r closed; do log "closed $closed"; done
}

set -f # Ids are words, never patterns.
# Parking is idempotent, so each start checks every pending question against the registry afresh.
rm -f "$exclude"
log "watching $queue${level:+ at level $level}"

unparked='' rest=1 timeout=0
while :; do
  arm "$timeout"
  woke=$?
  # An arm that fails, or fires with nothing to park, would do so again at once: back off.
  if { drain && [ "$woke" = 0 ]; } || [ "$woke" = 124 ]; then
    rest=1
  else
    rest=$((rest * 2 > longest_rest ? longest_rest : rest * 2))
    log "the watcher ended early (exit $woke); resting ${rest}s"
  fi
  reap
  interruptibly sleep "$rest"
  timeout=$slice
done
