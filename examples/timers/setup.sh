#!/bin/sh
# A timer starts with almost no environment. This writes ~/.config/watchbill/run, which runs a command
# with the Node, binaries and fleet root of the shell that you call this from. See docs/guides/watcher.md.
set -eu
examples=$(cd "$(dirname "$0")/.." && pwd -P)
folder=$HOME/.config/watchbill

quoted() { printf "'%s'" "$(printf %s "$1" | sed "s/'/'\\\\''/g")"; }

path=
add_folder_of() {
  # The real folder, because some version managers give each shell a link that dies with it.
  real=$(cd "$(dirname "$1")" && pwd -P)
  case $path: in *:"$real":*) ;; *) path=$path:$real ;; esac
}

for program in node decision-registry escalation-queue lease-cli prepare-sitting queue-audit watcher-rearm; do
  found=$(command -v "$program") || { echo "$program is not on the PATH. See docs/guides/install.md." >&2 && exit 1; }
  # Other version managers put a shim on the PATH, so Node's own folder comes first.
  [ "$program" != node ] || add_folder_of "$(node -p process.execPath)"
  add_folder_of "$found"
done
for program in flock git; do
  if found=$(command -v "$program"); then add_folder_of "$found"; fi
done

mkdir -p "$folder" "$HOME/.local/state/watchbill"
{
  echo '#!/bin/sh'
  echo '# Written by examples/timers/setup.sh. Put settings of your own in the file env beside it.'
  printf 'export PATH=%s\n' "$(quoted "$examples$path:/usr/bin:/bin")"
  for name in CLAUDE_FLEET_ROOT DASHBOARD_KNOWN_PROJECT_ROOTS NODE_EXTRA_CA_CERTS; do
    if value=$(printenv "$name"); then printf 'export %s=%s\n' "$name" "$(quoted "$value")"; fi
  done
  cat <<'END'
# An editor may have added a byte-order mark or carriage returns, which a shell takes for text.
if [ -f "${0%/*}/env" ]; then
  set -a && eval "$(LC_ALL=C sed "1s/^$(printf '\357\273\277')//" "${0%/*}/env" | tr -d '\r')"
fi
exec "$@"
END
} >"$folder/run.new"
chmod +x "$folder/run.new"
mv "$folder/run.new" "$folder/run"
echo "Wrote $folder/run"
