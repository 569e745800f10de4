#!/bin/sh
# Installs the workspace and runs one pnpm command, for people who have only Node and npm.
set -eu
cd "$(dirname "$0")/.."
pnpm=$(node -p 'require("./package.json").packageManager')
npx --yes "$pnpm" install --frozen-lockfile --config.confirm-modules-purge=false >&2
exec npx --yes "$pnpm" --silent "$@"
