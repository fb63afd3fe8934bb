#!/usr/bin/env bash
set -eu -o noglob # a pattern must reach git-shepherd, and not match files here

shepherd=$RUNNER_TEMP/git-shepherd
remote=--remote=${REMOTE:?name a remote}
flags=("$remote" --full --history="$HISTORY" --grace="$GRACE" --dry-run="$DRY_RUN")
for pattern in ${PROTECT//$'\r'/}; do
	flags+=(--protect="$pattern")
done
more=${FLAGS-}
for word in ${more//$'\r'/}; do
	flags+=("$word")
done

[[ -z ${FORGE-} ]] || git config shepherd.forge "$FORGE"
[[ ${DOCTOR-} != true ]] || "$shepherd" doctor "$remote"
exec "$shepherd" reap "${flags[@]}"
