#!/bin/sh
# One question's whole journey, on a scratch project that is deleted afterwards.
set -eu
examples=$(cd "$(dirname "$0")" && pwd)
PATH=$examples:$PATH

scratch=$(mktemp -d "${TMPDIR:-/tmp}/watchbill-tour.XXXXXX")
scratch=$(cd "$scratch" && pwd -P)
loop='' agent=''
clean_up() {
  trap '' HUP INT TERM
  for pid in $loop $agent; do { kill "$pid" && wait "$pid"; } 2>/dev/null || true; done
  rm -rf "$scratch"
}
trap clean_up EXIT
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 141' PIPE
trap 'exit 143' TERM

# Nothing below can find the real fleet, its push address or a real project.
unset DASHBOARD_KNOWN_PROJECT_ROOTS SITTING_NIGHTLY_CONFINED
export CLAUDE_FLEET_ROOT="$scratch/fleet" PROJECT_ROOT="$scratch/shop" WATCH_LOOP_SLICE=1
mkdir "$PROJECT_ROOT"
cd "$PROJECT_ROOT"

bold='' cyan='' plain=''
if [ -t 1 ] && [ -z "${NO_COLOR-}" ]; then
  bold=$(printf '\033[1m') cyan=$(printf '\033[36m') plain=$(printf '\033[0m')
fi
say() { printf '\n%s%s%s\n' "$bold" "$1" "$plain"; }

# Prints a command, then runs that very text.
run() {
  printf '%s$ %s%s\n' "$cyan" "$1" "$plain"
  eval "$1"
}

# In a pipe the tools print JSON, of which the tour shows only the fields that matter.
run_for() {
  if [ -t 1 ]; then run "$2"; else run "$2 | grep -Eo '\"($1)\":\"[^\"]*\"'"; fi
}

# Waits for the loop to log a line, and shows it.
loop_says() {
  tries=0
  until grep -s "$1" loop.log; do
    if ! kill -0 "$loop" 2>/dev/null || [ $((tries += 1)) -gt 600 ]; then
      echo "The loop never said \"$1\". The logs:" >&2
      cat ./*.log >&2
      exit 1
    fi
    sleep 0.1
  done
}

say 'Watchbill: one question, from a stuck agent to you and back.'
echo 'This is a scratch project called shop, with no configuration. It is deleted afterwards.'

say '1. An unattended loop starts to watch the project.'
run 'watch-loop.sh >loop.log 2>&1 &'
loop=$!
loop_says watching

say '2. An agent is stuck. It asks, and waits for the answer.'
run "escalation-queue ask 'The old importer blocks the upgrade. Drop it?' \\
    --option 'Drop it' --option 'Port it first' --wait >answer.json 2>agent.log &"
agent=$!

say '3. The loop wakes, and parks the question as a decision for a person.'
loop_says parked

say '4. Start a second loop by mistake, and it is refused. A queue has only one.'
status=0
run watch-loop.sh 2>&1 || status=$?
[ "$status" = 75 ]

say '5. You sit down. One brief numbers every open question, from every project.'
run 'prepare-sitting brief'

say '6. You answer by number. That resolves the escalation and closes its decision.'
run_for 'status|message' 'prepare-sitting answer 1=B'
run_for 'text|state' 'decision-registry list-decisions --all'

say '7. The agent wakes with your answer, and carries on.'
wait "$agent"
agent=''
run "grep -o '\"resolution\":\"[^\"]*\"' answer.json"

say 'To watch a project of your own: npm start -- PROJECT_ROOT'
