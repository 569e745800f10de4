#!/bin/sh
# Installs the workspace and runs one pnpm command, for people who have only Node and npm.
set -eu
cd "$(dirname "$0")/.."
pnpm=$(node -p 'require("./package.json").packageManager')
echo "Installing dependencies…" >&2
# Errors only: before the first build, pnpm warns of every binary that it cannot link yet.
npx --yes "$pnpm" install --frozen-lockfile --loglevel=error --config.confirm-modules-purge=false >&2
exec npx --yes "$pnpm" --silent "$@"
