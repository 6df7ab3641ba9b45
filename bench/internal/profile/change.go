package profile

import (
	"cmp"
	"slices"

	"github.com/tourbench/tourbench/bench/internal/record"
)

// A Site is a line. It is known by its function and its text, so that one which has only moved is still the same line.
type Site struct {
	Scope  string `json:"-"`
	Place  string `json:"place"`
	Source string `json:"source"`
}

// A tally adds up what each site costs on the old side, 0, and the new, 1.
type tally struct{ sites map[Site]*tallied }

type tallied struct {
	costs   [2]float64
	places  [2]string // of lines with one text, the costliest on each side
	largest [2]float64
}

// add charges a site.
func (t *tally) add(side int, site Site, cost float64) {
	key := Site{Scope: site.Scope, Source: site.Source}
	if site.Source == "" {
		key.Place = site.Place
	}
	if t.sites == nil {
		t.sites = map[Site]*tallied{}
	}
	own := cmp.Or(t.sites[key], new(tallied))
	t.sites[key] = own
	own.costs[side] += cost
	if cost > own.largest[side] {
		own.largest[side], own.places[side] = cost, site.Place
	}
}

// changes returns every site, the largest rise first.
func (t *tally) changes() (sorted []record.LineChange) {
	for site, own := range t.sites {
		sorted = append(sorted, record.LineChange{Place: cmp.Or(own.places[1], own.places[0]), Source: site.Source, Old: own.costs[0], New: own.costs[1]})
	}
	slices.SortFunc(sorted, func(a, b record.LineChange) int {
		return cmp.Or(cmp.Compare(b.New-b.Old, a.New-a.Old), cmp.Compare(a.Place, b.Place))
	})
	return sorted
}

// changes sets two profiles against each other by their PerCall.
func changes(before, after record.Profile) (functions, lines []record.LineChange) {
	var byFunction, byLine tally
	for side, p := range []record.Profile{before, after} {
		var visit func(f *record.Frame)
		visit = func(f *record.Frame) {
			for _, child := range f.Children {
				visit(child)
			}
			if own := f.Own(); own > 0 {
				byFunction.add(side, Site{Place: f.Name}, p.PerCall*float64(own)/float64(p.Root.Value))
			}
		}
		visit(p.Root)
		for _, line := range p.Lines {
			byLine.add(side, siteOf(line), p.PerCall*line.Share)
		}
	}
	return byFunction.changes(), byLine.changes()
}
