package profile

import (
	"regexp"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/record"
)

// Code says whose the packages of a binary are. Neither a dot in a path nor a short name could tell.
type Code struct {
	// Own has the modules and packages outside the standard library.
	Own []string
	// Local has those of them that are not downloads.
	Local []string
}

// ThisProgram is the code of the running binary.
func ThisProgram() Code {
	code := Code{Own: []string{"main", strings.TrimSuffix(modulePrefix, "/")}}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			code.Own = append(code.Own, module.Path)
		}
	}
	return code
}

// packageOf returns the import path of a function's package. Those of the runtime's assembly have none.
func packageOf(function string) string {
	folders := strings.TrimSuffix(function, shortName(function))
	name, _, isQualified := strings.Cut(shortName(function), ".")
	if !isQualified {
		return ""
	}
	return strings.TrimSuffix(folders+strings.ReplaceAll(name, "%2e", "."), "_test")
}

func isUnder(roots []string, function string) bool {
	pkg := packageOf(function)
	return pkg != "" && slices.ContainsFunc(roots, func(root string) bool { return strings.HasPrefix(pkg+"/", root+"/") })
}

// The names of the runtime's functions begin so.
const (
	allocating = `malloc|new(object|array)|grow[sS]lice|make(slice|map)|convT`
	collecting = `gc[A-Z]|bg(sweep|scavenge)|wb[A-Z]`
)

var allocator = regexp.MustCompile(`^(runtime\.(` + allocating + `|` + collecting + `)|gcWriteBarrier)`)

func (c Code) originOf(function string) record.Origin {
	switch {
	case allocator.MatchString(function):
		return record.Allocator
	case isUnder(c.Own, function):
		return record.Own
	}
	return record.Library
}
