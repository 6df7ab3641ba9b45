#!/usr/bin/env bash
# Counts in N shards with GNU parallel, and prints the merged count.
# After a crash, run the same command again: each shard resumes from its checkpoint.
#
#   count-parallel.sh DIR N BOARD [FLAGS OF bench count]
#
# BENCH names the binary (default bench). JOBS is how many shards run at once (default one a core).
# Each may use an equal share of the memory that is free when it starts, unless the flags have --memory.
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

JOBS=${JOBS:-100%}
case $JOBS in
*%) AT_ONCE=$(($(parallel --number-of-threads) * ${JOBS%\%} / 100)) ;;
[+-]*) AT_ONCE=$(($(parallel --number-of-threads) + JOBS)) ;;
0) AT_ONCE=$SHARDS ;;
*) AT_ONCE=$JOBS ;;
esac
AT_ONCE=$((AT_ONCE < 1 ? 1 : AT_ONCE < SHARDS ? AT_ONCE : SHARDS))
SHARD_MEMORY=$(LC_ALL=C awk -v shards="$AT_ONCE" 'BEGIN { printf "%.4f%%", 100 / shards }')
export SHARD_MEMORY

count_shard() {
	local result=$SHARD_DIR/shard-$1.json
	xargs -0 "$BENCH" count --threads 1 --memory "$SHARD_MEMORY" --shard "$1/$SHARDS" --checkpoint "$SHARD_DIR/checkpoint-$1" \
		<"$SHARD_ARGUMENTS" >"$result.partial" &&
		mv -- "$result.partial" "$result"
}
export -f count_shard

seq "$SHARDS" | PARALLEL_SHELL=$BASH parallel --jobs "$AT_ONCE" --halt soon,fail=1 count_shard
for k in $(seq "$SHARDS"); do cat -- "$SHARD_DIR/shard-$k.json"; done | "$BENCH" merge -
