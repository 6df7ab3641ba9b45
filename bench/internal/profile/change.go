package profile

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tourbench/tourbench/bench/internal/runfile"
)

// A Change is what a function or a line costs in one call, before and after.
type Change struct {
	Place  string  `json:"place"`
	Source string  `json:"source,omitempty"`
	Old    float64 `json:"old"`
	New    float64 `json:"new"`
}

// A Site is a line. It is known by its function and its text, so that one which has only moved is still the same line.
type Site struct{ Scope, Place, Source string }

// SiteOf returns the site of a profile's line.
func SiteOf(line runfile.HotLine) Site {
	return Site{line.Function, fmt.Sprintf("%s:%d", line.File, line.Line), line.Source}
}

// A Tally adds up what each site costs on the old side, 0, and the new, 1.
type Tally struct{ sites map[Site]*tallied }

type tallied struct {
	costs   [2]float64
	places  [2]string // of lines with one text, the costliest on each side
	largest [2]float64
}

// Add charges a site.
func (t *Tally) Add(side int, site Site, cost float64) {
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

// Changes returns every site, the largest rise first.
func (t *Tally) Changes() (sorted []Change) {
	for site, own := range t.sites {
		sorted = append(sorted, Change{cmp.Or(own.places[1], own.places[0]), site.Source, own.costs[0], own.costs[1]})
	}
	slices.SortFunc(sorted, func(a, b Change) int {
		return cmp.Or(cmp.Compare(b.New-b.Old, a.New-a.Old), cmp.Compare(a.Place, b.Place))
	})
	return sorted
}

// Changes sets two profiles against each other by their PerCall.
func Changes(before, after runfile.Profile) (functions, lines []Change) {
	var byFunction, byLine Tally
	for side, p := range []runfile.Profile{before, after} {
		var visit func(f *runfile.Frame)
		visit = func(f *runfile.Frame) {
			own := f.Value
			for _, child := range f.Children {
				own -= child.Value
				visit(child)
			}
			if own > 0 {
				byFunction.Add(side, Site{Place: f.Name}, p.PerCall*float64(own)/float64(p.Root.Value))
			}
		}
		visit(p.Root)
		for _, line := range p.Lines {
			byLine.Add(side, SiteOf(line), p.PerCall*line.Share)
		}
	}
	return byFunction.Changes(), byLine.Changes()
}
