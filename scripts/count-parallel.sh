#!/usr/bin/env bash
# Counts in N shards with GNU parallel, and prints the merged count.
# After a crash, run the same command again: each shard resumes from its checkpoint.
#
#   count-parallel.sh DIR N BOARD [FLAGS OF bench count]
#
# BENCH names the binary (default bench). JOBS is how many shards run at once (default one a core).
set -euo pipefail
if [[ $# -lt 3 || ! $2 =~ ^[1-9][0-9]*$ ]]; then
	echo "usage: $0 DIR N BOARD [FLAGS OF bench count]" >&2
	exit 2
fi
export BENCH=${BENCH:-bench} SHARD_DIR=$1 SHARDS=$2
shift 2
mkdir -p -- "$SHARD_DIR"

# The arguments reach the shards through a file, so that neither parallel nor a shell reads anything into them.
SHARD_ARGUMENTS=$(mktemp)
export SHARD_ARGUMENTS
trap 'rm -f "$SHARD_ARGUMENTS"' EXIT
printf '%s\0' "$@" >"$SHARD_ARGUMENTS"

count_shard() {
	local result=$SHARD_DIR/shard-$1.json
	xargs -0 "$BENCH" count --threads 1 --shard "$1/$SHARDS" --checkpoint "$SHARD_DIR/checkpoint-$1" <"$SHARD_ARGUMENTS" >"$result.partial" &&
		mv -- "$result.partial" "$result"
}
export -f count_shard

seq "$SHARDS" | PARALLEL_SHELL=$BASH parallel --jobs "${JOBS:-100%}" --halt soon,fail=1 count_shard
for k in $(seq "$SHARDS"); do cat -- "$SHARD_DIR/shard-$k.json"; done | "$BENCH" merge -
