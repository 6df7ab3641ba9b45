#!/bin/sh
# Makes a run, and prints its short form with one table from benchstat before the verdict.
#
#   scripts/bench.sh DIR [FLAGS OF bench run]
set -u
dir=$1
shift
printed=$(bin/bench run --brief --out "$dir" "$@")
status=$?
test -n "$printed" || exit $status
printf '%s\n' "$printed" | sed '/^Verdict$/,$d'
board=$(printf '%s\n' "$printed" | sed -n 's/^\([0-9][0-9]*x[0-9][0-9]*\): .*/\1/p' | head -1)
if test -n "$board" && test -s "$dir/bench.txt"; then
	echo "bench.txt through benchstat: the times on $board"
	# Rivals have no meaningful mean.
	bin/benchstat -filter ".unit:sec/op /board:$board" -table '' -row /strategy -col '' "$dir/bench.txt" | sed '/^geomean/d; s/^/  /'
	echo
fi
printf '%s\n' "$printed" | sed -n '/^Verdict$/,$p'
exit $status
