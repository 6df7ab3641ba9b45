#!/bin/sh
# Packs an archive for each target into dist/.
#
#   scripts/dist.sh VERSION OS/ARCH...
set -eu
version=$1
shift
mkdir -p dist
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
for target; do
	os=${target%/*} arch=${target#*/}
	name=tourbench-$version-$os-$arch
	binary=bench
	if [ "$os" = windows ]; then binary=bench.exe; fi
	mkdir -p "$stage/$name/scripts"
	CGO_ENABLED=0 GOOS=$os GOARCH=$arch "${GO:-go}" build -trimpath \
		-ldflags "-funcalign=64 -X github.com/tourbench/tourbench/bench/internal/host.version=$version" -o "$stage/$name/$binary" ./cmd/bench
	cp -R README.md BENCHMARKS.md docs "$stage/$name"
	cp scripts/count-*.sh "$stage/$name/scripts"
	tar -czf "dist/$name.tar.gz.partial" -C "$stage" "$name"
	mv "dist/$name.tar.gz.partial" "dist/$name.tar.gz"
	echo "dist/$name.tar.gz"
done
