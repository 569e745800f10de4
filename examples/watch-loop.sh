#!/bin/sh
# An unattended watcher. It parks each pending escalation as a decision for a person, and closes the
# decision once the escalation is closed. See docs/guides/watcher.md.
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
child='' filter=''
interruptibly() {
  "$@" &
  child=$!
  wait "$child"
  set -- $?
  child=
  return "$1"
}
stop() {
  # The lease stays held for as long as any of these runs.
  for pid in $child $filter; do { kill "$pid" && wait "$pid"; } 2>/dev/null; done
  exit "$1"
}
trap 'stop 129' HUP
trap 'stop 130' INT
trap 'stop 143' TERM

# Lists are kept in memory, since the disk may be full. An item is a line, and never a pattern.
set -f
IFS='
'
has() { case $IFS$1$IFS in *"$IFS$2$IFS"*) ;; *) false ;; esac; }

# A lasting fault comes up in every cycle, so stderr goes through this.
once_a_day() {
  day=''
  while read -r line; do
    [ "$day" = "$(date +%F)" ] || day=$(date +%F) said=''
    has "$said" "$line" && continue
    said=$said$IFS$line
    printf '%s\n' "$line"
  done
}

# Blocks until something needs parking (0) or the slice ends (124). The watcher scans the queue after
# it starts to watch, so nothing that was filed between two arms is missed.
arm() {
  set -- --queue-dir "$queue" --exclude-file "$exclude" ${level:+"--level=$level"} --timeout "$1"
  for id in $unparked; do set -- "$@" --exclude-id "$id"; done
  interruptibly watcher-rearm --quiet "$@" >/dev/null
}

# Parks whatever is new, and sets `found` if there was any. What cannot be parked is kept from waking
# the next arm, and is tried again after it.
drain() {
  parked=$(cat "$exclude" 2>/dev/null) retries=$unparked unparked='' found=false
  for id in $(escalation-queue list --queue-dir "$queue" ${level:+"--level=$level"} --ids); do
    if ! has "$retries" "$id"; then
      has "$parked" "$id" && continue
      found=true
    fi
    if decision-registry park --queue-dir "$queue" --project "$project" --exclude-file "$exclude" \
      --session-id watch-loop -- "$id" >/dev/null && grep -qxF -e "$id" "$exclude"; then
      log "parked $id"
    else
      has "$retries" "$id" || log "could not park $id"
      unparked=$unparked$IFS$id
    fi
  done
}

reap() {
  decision-registry reap-decisions --project "$project" --escalations-dir "$queue" |
    while read -r closed; do log "closed $closed"; done
}

# Parking is idempotent, so each start checks every pending question against the registry afresh.
rm -f "$exclude" "$exclude.pipe"
if mkfifo "$exclude.pipe"; then
  once_a_day <"$exclude.pipe" >&2 &
  filter=$!
  exec 2>"$exclude.pipe"
  rm "$exclude.pipe"
fi
log "watching $queue${level:+ at level $level}"

unparked='' rest=1 timeout=0
while :; do
  arm "$timeout"
  woke=$? timeout=$slice
  drain
  reap
  if [ "$woke" = 124 ] || { [ "$woke" = 0 ] && $found; }; then
    rest=1
  else
    # An arm that fails, or fires with nothing new to park, would do so again at once: back off.
    log "the watcher ended early (exit $woke); resting ${rest}s"
    interruptibly sleep "$rest"
    rest=$((rest * 2 > longest_rest ? longest_rest : rest * 2))
  fi
done
