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
first=$(sed -n 's|^Benchmark[^/]*/\([a-z]*\)=\([^/]*\)/.*|/\1:"\2"|p' "$dir/bench.txt" 2>/dev/null | head -1)
if test -n "$first"; then
	echo "bench.txt through benchstat, which shows typical times: $(echo "${first#*:}" | tr -d '"')"
	# Rivals have no meaningful mean.
	bin/benchstat -filter ".unit:sec/op $first" -table '' -row /strategy -col '' "$dir/bench.txt" | sed '/^geomean/d; s/^/  /'
	echo
fi
printf '%s\n' "$printed" | sed -n '/^Verdict$/,$p'
exit $status
