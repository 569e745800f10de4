#!/bin/sh
# `npm start`: builds, then gives the tour. `npm start -- PROJECT_ROOT` watches that project instead.
set -eu
repository=$(cd "$(dirname "$0")/.." && pwd)

"$repository/scripts/with-pnpm.sh" run build >&2
PATH=$repository/.bin:$PATH

[ $# -gt 0 ] || exec "$repository/examples/tour.sh"
# npm runs scripts in the package's folder, but a relative path starts where the person stood.
cd "${INIT_CWD:-.}"
exec "$repository/examples/watch-loop.sh" "$@"
