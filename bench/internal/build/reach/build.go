package reach

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/tourbench/tourbench/bench/internal/build"
)

// A inputs is what went into a test binary. Its maps give a fingerprint for each name.
type inputs struct {
	local  []string          // the packages whose listing is needed
	source map[string]string // their Go files
	opaque map[string]string // whatever the listing cannot account for
}

func describe(ctx context.Context, tests *build.Tests) (inputs, error) {
	b := inputs{source: map[string]string{}, opaque: map[string]string{}}
	packages, err := tests.Dependencies(ctx)
	if err != nil {
		return b, err
	}
	if b.opaque["the version of Go"], err = tests.GoVersion(ctx); err != nil {
		return b, err
	}
	b.opaque["the package's path"] = tests.Package.ImportPath
	isListed := map[string]bool{}
	for _, p := range packages {
		switch {
		case p.IsGenerated():
			b.opaque["the default of GODEBUG"] = p.DefaultGODEBUG
			continue
		case p.IsLocal():
			if err := b.addLocal(p); err != nil {
				return b, err
			}
		case !p.Standard:
			b.opaque["the dependency "+p.Path()] = p.Dir // which holds its version
		}
		// A download that imports a local package may have inlined it.
		if p.IsLocal() || slices.ContainsFunc(p.Imports, func(path string) bool { return isListed[path] }) {
			isListed[p.ImportPath] = true
			b.local = append(b.local, p.Path())
		}
	}
	return b, nil
}

func (b inputs) addLocal(p build.Dependency) error {
	add := func(into map[string]string, names []string) error {
		for _, name := range names {
			data, err := os.ReadFile(filepath.Join(p.Dir, name))
			if err != nil {
				return err
			}
			into[shortName(p.Path())+"/"+name] += fmt.Sprintf("%x", sha256.Sum256(data))
		}
		return nil
	}
	opaque := slices.Concat(p.EmbedFiles, p.ForeignFiles())
	if len(p.ForeignFiles()) > 0 { // they can call the package's Go, and read its data
		opaque = append(opaque, slices.DeleteFunc(slices.Clone(p.GoFiles), isTestFile)...)
	}
	b.source["the language of "+p.Path()] = p.Module.GoVersion
	if err := add(b.opaque, opaque); err != nil {
		return err
	}
	return add(b.source, p.GoFiles)
}

func isTestFile(name string) bool {
	matched, _ := filepath.Match("*_test.go", name) // the pattern is good
	return matched
}

// firstDifference says what changed first, or is empty.
func firstDifference(before, after map[string]string) string {
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(after)), slices.Sorted(maps.Keys(before))) {
		if before[name] != after[name] {
			return name + " changed"
		}
	}
	return ""
}
