#!/bin/sh
# Makes a run and, if it succeeds, puts it in the place of a committed one.
# The profiles are left out to keep it small: run.json holds their flame graphs.
#
#   scripts/replace-run.sh DIR [FLAGS OF bench run]
set -eu
dir=$1
shift
fresh=$(mktemp -d)
trap 'rm -rf "$fresh"' EXIT
bin/bench run --out "$fresh" "$@"
mkdir -p "$dir"
for file in run.json bench.txt report.html; do
	cp "$fresh/$file" "$dir/$file.partial"
	mv "$dir/$file.partial" "$dir/$file"
done
