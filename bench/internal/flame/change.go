package flame

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tourbench/tourbench/bench/internal/runfile"
)

// A Change is what a function or a line costs in one call, before and after.
type Change struct {
	Place, Source string
	Old, New      float64
}

// Changes sets two profiles against each other by their PerCall, the largest rise first. A line is
// known by its function and its text, so that one which has only moved is still the same line.
func Changes(before, after runfile.Profile) (functions, lines []Change) {
	byFunction, byLine := map[string]*Change{}, map[string]*Change{}
	for side, p := range []runfile.Profile{before, after} {
		charge := func(changes map[string]*Change, key string, share float64) *Change {
			changes[key] = cmp.Or(changes[key], new(Change))
			*[2]*float64{&changes[key].Old, &changes[key].New}[side] += share * p.PerCall
			return changes[key]
		}
		var visit func(f *runfile.Frame)
		visit = func(f *runfile.Frame) {
			own := f.Value
			for _, child := range f.Children {
				own -= child.Value
				visit(child)
			}
			if own > 0 {
				charge(byFunction, f.Name, float64(own)/float64(p.Root.Value)).Place = f.Name
			}
		}
		visit(p.Root)
		for _, line := range slices.Backward(p.Lines) { // of lines with one text, the hottest gives the place
			place := fmt.Sprintf("%s:%d", line.File, line.Line)
			change := charge(byLine, line.Function+" "+cmp.Or(line.Source, place), line.Share)
			change.Place, change.Source = place, line.Source
		}
	}
	return byRise(byFunction), byRise(byLine)
}

func byRise(changes map[string]*Change) (sorted []Change) {
	for _, change := range changes {
		sorted = append(sorted, *change)
	}
	slices.SortFunc(sorted, func(a, b Change) int {
		return cmp.Or(cmp.Compare(b.New-b.Old, a.New-a.Old), cmp.Compare(a.Place, b.Place))
	})
	return sorted
}
