package reach

import (
	"bytes"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/internal/lazy"
)

// changedFiles lists the files under two folders that differ, or that only one has.
func changedFiles(tops [2]string, within string) (changed []string) {
	paths := [2]string{filepath.Join(tops[0], within), filepath.Join(tops[1], within)}
	var infos [2]os.FileInfo
	names := map[string]bool{}
	for side, each := range paths {
		infos[side], _ = os.Stat(each) // what is missing is nil
		entries, _ := os.ReadDir(each) // and what is no folder has none
		if _, err := os.Readlink(each); err == nil && within != "" {
			continue // what it leads to is either compared in its own place, or shared
		}
		for _, entry := range entries {
			names[entry.Name()] = true
		}
	}
	switch {
	case infos[0] != nil && infos[1] != nil && os.SameFile(infos[0], infos[1]):
		return nil
	case len(names) == 0 && !sameFile(paths[0], paths[1]):
		return []string{within}
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if name != ".git" {
			changed = append(changed, changedFiles(tops, path.Join(within, name))...)
		}
	}
	return changed
}

func sameFile(a, b string) bool {
	targetA, _ := os.Readlink(a)
	targetB, _ := os.Readlink(b)
	first, errA := readRegular(a)
	second, errB := readRegular(b)
	return targetA == targetB && (errA == nil) == (errB == nil) && bytes.Equal(first, second)
}

// readRegular does not wait on a pipe or a socket.
func readRegular(name string) ([]byte, error) {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return nil, os.ErrNotExist
	}
	return os.ReadFile(name)
}

var (
	// sourceFile is what the build accounts for.
	sourceFile = lazy.Regexp(`(\.go|\.s|(^|/)go\.(mod|sum|work|work\.sum)|(^|/)vendor/modules\.txt)$`)
	paperwork  = lazy.Regexp(`(?i)(^|/)(\.[^/]+(/|$)|docs?/|(` + forPeople + `|` + forTools + `)[^/]*$)|\.(md|rst|adoc)$`)
)

// The names of paperwork begin so.
const (
	forPeople = `licen[cs]e|copying|patents|notice|readme|changelog|authors|contributors|codeowners`
	forTools  = `makefile|dockerfile|jenkinsfile|bench\.toml|(circle|appveyor|codecov)\.ya?ml|oss-fuzz\.sh`
)

// isData reports whether a benchmark might read a file only now and then, when nobody is watching.
func isData(name string) bool {
	return slices.Contains(strings.Split(name, "/"), "testdata") || !sourceFile().MatchString(name) && !paperwork().MatchString(name)
}
