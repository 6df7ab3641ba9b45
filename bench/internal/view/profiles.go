package view

import (
	"fmt"
	"slices"

	"github.com/tourbench/tourbench/bench/internal/profile"
	"github.com/tourbench/tourbench/bench/internal/runfile"
)

// A pageProfile is a profile as the flame graph's script reads it.
type pageProfile struct {
	Title   string     `json:"title"`
	Kind    string     `json:"kind"`
	Root    *pageFrame `json:"root"`
	Lines   [][]string `json:"lines"`
	PerCall float64    `json:"perCall"` // nanoseconds or bytes; 0 if it is not known
	Base    int        `json:"base"`    // the profile to set it against at first, or -1
}

type pageFrame struct {
	Name     string       `json:"name"`
	Value    int64        `json:"value"`
	Library  bool         `json:"library,omitempty"`
	Children []*pageFrame `json:"children,omitempty"`
}

// newPageProfile takes the cost of a call from the figures if they have it. They may be nil.
func newPageProfile(p runfile.Profile, f *Figures, suffix string) pageProfile {
	what := map[string]string{runfile.CPU: "CPU", runfile.Alloc: "allocations"}[p.Kind]
	page := pageProfile{
		Title: fmt.Sprintf("%s on %s, %s%s", p.Strategy, p.Workload, what, suffix), Kind: p.Kind,
		Root: newPageFrame(p.Root), Lines: LinesTable(p).Rows, PerCall: p.PerCall, Base: -1,
	}
	page.Root.Name, page.Root.Library = p.Strategy, false
	page.Root.dropPlumbing()
	if f == nil {
		return page
	}
	if row := f.Of(p.Workload).Row(p.Strategy); row != nil && p.Kind == runfile.CPU {
		page.PerCall = 1e9 * row.Time.Value
	} else if row != nil {
		page.PerCall = row.middle(func(s runfile.Sample) float64 { return s.Bytes })
	}
	return page
}

func newPageFrame(f *runfile.Frame) *pageFrame {
	frame := &pageFrame{Name: f.Name, Value: f.Value, Library: !profile.IsOwn(f.Name)}
	for _, child := range f.Children {
		frame.Children = append(frame.Children, newPageFrame(child))
	}
	return frame
}

// dropPlumbing takes out the frames at the top that only hand the call on, so that the graph starts where the work does.
func (f *pageFrame) dropPlumbing() {
	for at := 0; at < len(f.Children); {
		if child := f.Children[at]; child.onlyHandsOn() {
			f.Children = slices.Replace(f.Children, at, at+1, child.Children...)
		} else {
			at++
		}
	}
	// Frames that have come up from different callers may now be namesakes.
	f.Children = merged(f.Children)
}

func (f *pageFrame) onlyHandsOn() bool {
	const nearlyAll = 0.93
	return slices.ContainsFunc(f.Children, func(child *pageFrame) bool {
		return !child.Library && float64(child.Value) >= nearlyAll*float64(f.Value)
	}) &&
		f.own() <= f.Value/50
}

func (f *pageFrame) own() int64 {
	own := f.Value
	for _, child := range f.Children {
		own -= child.Value
	}
	return own
}

func merged(frames []*pageFrame) (distinct []*pageFrame) {
	for _, frame := range frames {
		at := slices.IndexFunc(distinct, func(other *pageFrame) bool { return other.Name == frame.Name })
		if at < 0 {
			distinct = append(distinct, frame)
			continue
		}
		distinct[at].Value += frame.Value
		distinct[at].Children = merged(append(distinct[at].Children, frame.Children...))
	}
	return distinct
}
