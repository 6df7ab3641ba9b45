package view

import (
	"fmt"
	"slices"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
)

// flames are some flame graphs, of which a reader sees one at a time.
type flames struct {
	figure
	Profiles []flame
}

func (flames) template() string { return "flames" }

// A flame is a profile as flame.js reads it.
type flame struct {
	Title   string             `json:"title"`
	Kind    record.ProfileKind `json:"kind"`
	Root    *record.Frame      `json:"root"`
	Lines   []record.HotLine   `json:"lines"`
	Listing []record.HotLine   `json:"listing"`
	Samples int64              `json:"samples"`
	// PerCall is in nanoseconds or bytes, or 0 if it is not known.
	PerCall float64 `json:"perCall"`
	// Cycles are for each Unit of work, or 0 if they are not known.
	Cycles float64 `json:"cycles"`
	Unit   string  `json:"unit"`
	// Base is the profile to set it against at first, or -1.
	Base int `json:"base"`
}

// newFlame takes the cost of a call from a table, if that has it. The table may be nil.
func newFlame(p record.Profile, t *stats.Table, suffix string) flame {
	what := map[record.ProfileKind]string{record.CPU: "CPU", record.Alloc: "allocations"}[p.Kind]
	f := flame{
		Title: fmt.Sprintf("%s on %s, %s%s", p.Strategy, p.Workload, what, suffix), Kind: p.Kind,
		Root:  &record.Frame{Name: p.Strategy, Value: p.Root.Value, Children: withoutPlumbing(p.Root.Children)},
		Lines: p.Lines, Listing: p.Listing, Samples: p.Samples, PerCall: p.PerCall, Base: -1,
	}
	switch row := t.Row(p.Strategy); {
	case row == nil:
	case p.Kind == record.CPU:
		f.PerCall, f.Cycles = 1e9*row.Time.Value, row.Cycles.Value
		_, f.Unit = t.Per(row.Entry)
	default:
		f.PerCall = row.Median(func(s record.Sample) float64 { return s.Bytes })
	}
	return f
}

func runFlames(f *stats.Figures, base *record.Run) flames {
	all := flames{figure: figure{Title: "Flame graphs"}}
	for _, p := range f.Profiles {
		all.Profiles = append(all.Profiles, newFlame(p, f.Of(p.Workload), ""))
	}
	if base == nil {
		return all
	}
	earlier := stats.FiguresOf(base)
	for _, p := range base.Profiles {
		for i, own := range f.Profiles {
			if own.Strategy == p.Strategy && own.Kind == p.Kind && own.Workload == p.Workload {
				all.Profiles[i].Base = len(all.Profiles)
			}
		}
		all.Profiles = append(all.Profiles, newFlame(p, earlier.Of(p.Workload), " (base run)"))
	}
	return all
}

// withoutPlumbing takes out the frames at the top that only hand the call on, so that the graph starts where the work does.
func withoutPlumbing(frames []*record.Frame) (kept []*record.Frame) {
	for _, f := range frames {
		if onlyHandsOn(f) {
			kept = append(kept, withoutPlumbing(f.Children)...)
		} else {
			kept = append(kept, f)
		}
	}
	return merged(kept) // frames that have come up from different callers may be namesakes
}

func onlyHandsOn(f *record.Frame) bool {
	const nearlyAll, nearlyNothing = 0.93, 0.02
	takesNearlyAll := func(child *record.Frame) bool {
		return child.Origin == record.Own && float64(child.Value) >= nearlyAll*float64(f.Value)
	}
	return slices.ContainsFunc(f.Children, takesNearlyAll) && float64(f.Own()) <= nearlyNothing*float64(f.Value)
}

// merged returns copies, so that the record stays as it is.
func merged(frames []*record.Frame) (distinct []*record.Frame) {
	for _, f := range frames {
		at := slices.IndexFunc(distinct, func(other *record.Frame) bool { return other.Name == f.Name })
		if at < 0 {
			distinct = append(distinct, new(*f))
			continue
		}
		distinct[at].Value += f.Value
		distinct[at].Children = merged(slices.Concat(distinct[at].Children, f.Children))
	}
	return distinct
}
