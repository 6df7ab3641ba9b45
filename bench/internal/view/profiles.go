package view

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/internal/human"
)

// listed is the most functions or lines of a profile in a table.
const listed = 10

// Profiles lists the hottest functions and lines of each profile of a run, and its files in a folder.
func Profiles(r *record.Run, dir string) (d Document) {
	for _, p := range r.Profiles {
		stem := filepath.Join(dir, ProfileStem(p))
		d.add(functionTable(p), lineTable(p), paragraph{"flame graph: " + stem + ".html", "for pprof:   " + stem + ".pprof"})
	}
	return d
}

func functionTable(p record.Profile) table {
	own, cumulative := map[string]int64{}, map[string]int64{}
	var visit func(frames []*record.Frame)
	visit = func(frames []*record.Frame) {
		for _, f := range frames { // recursion is folded, so no frame lies under a namesake
			own[f.Name] += f.Own()
			cumulative[f.Name] += f.Value
			visit(f.Children)
		}
	}
	visit(withoutPlumbing(p.Root.Children))
	share := func(value int64) string { return percent(float64(value) / float64(max(1, p.Root.Value))) }
	names := slices.SortedFunc(maps.Keys(own), func(a, b string) int { return cmp.Or(cmp.Compare(own[b], own[a]), cmp.Compare(a, b)) })

	t := table{Title: fmt.Sprintf("The hottest functions of %s on %s, in the %s profile:", p.Strategy, p.Workload, p.Kind)}
	t.Header, t.Align = []string{"own", "cumulative", "function"}, "rrl"
	for _, name := range names[:min(listed, len(names))] {
		if share(cumulative[name]) != percent(0) {
			t.Add(share(own[name]), share(cumulative[name]), name)
		}
	}
	if p.Kind == record.CPU {
		t.Note = fmt.Sprintf("Allocation and collection take %s, of %s.", share(p.Root.Allocating()), human.Plural(int(p.Samples), "sample"))
	}
	return t
}

func lineTable(p record.Profile) table {
	t := table{Title: "The hottest lines, each with what it spent in Go's runtime and library:"}
	t.Header, t.Align = []string{"share", "line", "source"}, "rll"
	for _, line := range p.Lines[:min(listed, len(p.Lines))] {
		t.Add(percent(line.Share), fmt.Sprintf("%s:%d", line.File, line.Line), cmp.Or(line.Source, "in "+line.Function+"; the source is not here"))
	}
	return t
}
