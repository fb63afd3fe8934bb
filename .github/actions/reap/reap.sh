#!/usr/bin/env bash
set -eu -o noglob # a pattern must reach git-shepherd, and not match files here

flags=(--remote="${REMOTE:?name a remote}" --history="$HISTORY" --grace="$GRACE" --dry-run="$DRY_RUN")
for pattern in ${PROTECT//$'\r'/}; do
	flags+=(--protect="$pattern")
done
exec "$RUNNER_TEMP/git-shepherd" reap "${flags[@]}"
