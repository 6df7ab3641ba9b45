package store

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/internal/lazy"
)

var (
	numberSuffix = lazy.Regexp(`-[1-9]\d{0,5}$`)
	// A function's name cannot hold a dash, and a number seldom follows another.
	certainSuffix = lazy.Regexp(`^[^/]*-\d+$|\d-\d+$`)
)

// processorSuffixes returns the endings, such as -8, that are the number of processors. On one
// processor go test adds none, so the -64 of Hash/size-64 needs evidence before it is taken for one.
func processorSuffixes(all []*record.Series) map[string]bool {
	suffixes, firstEnding := map[string]bool{}, map[string]string{}
	for _, s := range all {
		if s.Skip != "" { // go test names it without a suffix
			continue
		}
		suffix, ending := numberSuffix().FindString(s.Name), path.Base(s.Name)
		firstEnding[suffix] = cmp.Or(firstEnding[suffix], ending)
		if suffix != "" && (certainSuffix().MatchString(s.Name) || firstEnding[suffix] != ending) {
			suffixes[suffix] = true
		}
	}
	// Both Hash/size-64 and Sum/n-64 prove nothing if a name beside them has no number at all.
	isTelling := func(s *record.Series) bool { return s.Failure != "" || certainSuffix().MatchString(s.Name) }
	if firstEnding[""] != "" && !slices.ContainsFunc(all, isTelling) {
		return nil
	}
	return suffixes
}

func splitSuffix(s *record.Series, suffix string) {
	s.Name = strings.TrimSuffix(s.Name, suffix)
	s.Procs, _ = strconv.Atoi(suffix[1:]) // six digits always fit
}

// Suffix is how a number of processors ends a name. It is empty if the number is not known.
func Suffix(procs int) string {
	if procs == 0 {
		return ""
	}
	return "-" + strconv.Itoa(procs)
}
