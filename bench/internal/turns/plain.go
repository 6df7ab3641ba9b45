package turns

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/tourbench/tourbench/bench/internal/record"
)

// plain runs each side's test binary as go test does, one after the other.
type plain struct{}

func (plain) describe(*Match) string { return "plain runs" }

func (plain) round(ctx context.Context, t *table, matches []*Match) {
	if !slices.ContainsFunc(matches, func(m *Match) bool { return t.hasTimeFor(ctx, m) }) {
		return
	}
	const wantedRuns, shortest, longest = 50, 20 * time.Millisecond, 250 * time.Millisecond
	length := min(max(t.Budget/time.Duration(wantedRuns*len(t.Matches)), shortest), longest)
	began := t.Now()
	var sets [2]*record.Set
	for _, side := range t.order() {
		sets[side] = t.suites[side].runPlain(ctx, t.layout, length, t.Timeout)
	}
	if ctx.Err() != nil {
		return
	}
	for _, m := range matches {
		var round [2]Reading
		for side, set := range sets {
			round[side], m.Faults[side] = readPlain(set, m.Sides[side].Name)
			round[side].Layout = t.layout
		}
		if m.Faults == [2]*Fault{} {
			m.Rounds = append(m.Rounds, round)
		}
		m.cost = (t.Now() - began) / time.Duration(len(matches))
	}
}

func (s *Suite) runPlain(ctx context.Context, layout int, length, timeout time.Duration) *record.Set {
	side, ok := s.Side.(PlainSide)
	if !ok {
		return &record.Set{Crash: "it can neither take turns nor run plainly"}
	}
	return side.RunPlain(ctx, layout, s.omit, length, timeout)
}

func readPlain(set *record.Set, name string) (Reading, *Fault) {
	fault := &Fault{Kind: Crashed, Name: name, Message: cmp.Or(set.Crash, "it gave no result")}
	var r Reading
	for _, s := range set.Series {
		switch {
		case s.Name != name:
		case s.Failure != "":
			return r, &Fault{Kind: Failed, Name: name, Message: s.Failure}
		case s.Skip != "":
			return r, &Fault{Kind: Skipped, Name: name, Message: s.Skip}
		case len(s.Samples) > 0:
			r, fault = Reading{Sample: s.Samples[0]}, nil
		}
	}
	return r, fault
}

// surveyPlain is survey for a side that cannot take turns.
func (s *Suite) surveyPlain(ctx context.Context, timeout time.Duration) (again bool) {
	const glance = 5 * time.Millisecond
	set := s.runPlain(ctx, 0, glance, timeout)
	for _, series := range set.Series {
		r, fault := readPlain(set, series.Name)
		if fault != nil {
			s.note(fault)
			continue
		}
		b := s.add(series.Name)
		b.Glance, b.Procs = r.Sample, series.Procs
		b.Pace.Call = glance.Seconds() / float64(max(1, r.Calls))
	}
	return set.Crash != "" && s.note(&Fault{Kind: Crashed, Name: set.CrashedIn, Message: set.Crash})
}
