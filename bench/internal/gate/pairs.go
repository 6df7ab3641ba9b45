package gate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/sampler"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/bench/internal/store"
	"github.com/tourbench/tourbench/internal/human"
)

// A pair is one benchmark on both sides. The old side is empty if the new one failed and has no counterpart.
type pair struct {
	label  string
	sides  [2]*record.Series
	method string

	// The rest is for sides that are measured here.
	measured              *sampler.Pair
	in                    *Package
	reason                string
	isUnchanged, isEdited bool
	ignoresCalls          bool
	isEmptyLoop           [2]bool
}

func newPair(label string, before, after *record.Series) *pair {
	return &pair{label: label, sides: [2]*record.Series{cmp.Or(before, new(record.Series)), cmp.Or(after, new(record.Series))}}
}

func (p *pair) values(side int, m record.Metric) []float64 { return p.sides[side].Samples.Values(m) }

// metrics lists those that both sides have, the time first.
func (p *pair) metrics() (shared []record.Metric) {
	if p.fault() != "" {
		return nil
	}
	for _, m := range p.sides[record.New].Metrics {
		if old, ok := p.sides[record.Old].Metric(m.Unit); ok {
			m.Exact, m.HigherIsBetter = m.Exact || old.Exact, m.HigherIsBetter || old.HigherIsBetter
			shared = append(shared, m)
		}
	}
	return shared
}

func (p *pair) fault() string {
	before, after := p.sides[record.Old], p.sides[record.New]
	if after.Failure != "" {
		return "FAILED: " + after.Failure
	}
	if before.Answer != "" && after.Answer != "" && before.Answer != after.Answer {
		return human.Line(fmt.Sprintf("WRONG COUNT: %s became %s", before.Answer, after.Answer))
	}
	for _, m := range slices.Concat(after.Metrics, before.Metrics) {
		was := p.values(record.Old, m)
		for _, answer := range p.values(record.New, m) {
			if m.Role == record.Answer && len(was) > 0 && answer != was[0] {
				return fmt.Sprintf("WRONG COUNT: %.0f became %.0f", was[0], answer)
			}
		}
	}
	return ""
}

func (p *pair) work() Work {
	for _, m := range p.metrics() {
		before, after := int64(stats.Median(p.values(record.Old, m))), int64(stats.Median(p.values(record.New, m)))
		if m.Role == record.Work && before > 0 && after > 0 {
			return Work{strings.TrimSuffix(m.Unit, "/op"), before, after}
		}
	}
	return Work{}
}

// match pairs the benchmarks of the two sides, and names those that it cannot.
func (c *Comparison) match() {
	keys := c.tellingKeys()
	before, after := newIndex(c.sides[record.Old].Series, keys), newIndex(c.sides[record.New].Series, keys)
	labels := [2]map[record.ID]string{before.labels(), after.labels()}
	used := map[record.ID]bool{}
	for _, id := range after.order {
		oldID, found := before.counterpart(id, after)
		used[oldID] = true
		c.admit(newPair(labels[record.New][id], before.series[oldID], after.series[id]), found)
	}
	for _, id := range before.order {
		switch old := before.series[id]; {
		case used[id] || old.Skip != "":
		case old.Failure != "":
			c.leaveOut(newPair(labels[record.Old][id], old, nil))
		case !after.explainsAbsence(id):
			c.Alone[record.Old] = append(c.Alone[record.Old], id)
		}
	}
	if crashed := c.sides[record.New]; crashed.Crash != "" {
		label := cmp.Or(crashed.CrashedIn, "(the run)")
		c.pairs = append(c.pairs, newPair(label, nil, &record.Series{ID: record.ID{Name: label}, Failure: crashed.Crash}))
	}
	if crash := c.sides[record.Old].Crash; crash != "" {
		c.Warnings.Add(record.OldSideCrashed, crash)
	}
	for side, ids := range c.Alone {
		for _, id := range ids {
			c.Warnings.Add(record.OnlyOnOneSide, record.SideNames[side], labels[side][id])
		}
	}
}

func (c *Comparison) admit(p *pair, hasCounterpart bool) {
	after := p.sides[record.New]
	switch {
	case c.Only != nil && !after.FailsPackage && !c.Only(after.ID), c.leaveOut(p):
	case after.Failure != "":
		c.pairs = append(c.pairs, p)
	case !hasCounterpart:
		c.Alone[record.New] = append(c.Alone[record.New], after.ID)
	default:
		c.checkConditions(p)
		c.pairs = append(c.pairs, p)
	}
}

// leaveOut reports whether a pair has nothing to compare through no fault of the new side, and says why.
func (c *Comparison) leaveOut(p *pair) bool {
	before, after := p.sides[record.Old], p.sides[record.New]
	switch {
	case after.IsRefuted:
		return false
	case before.Failure != "" && after.Failure != "":
		c.Warnings.Add(record.FailsOnBoth, after.Failure, p.label)
	case after.Failure != "":
		return false
	case before.Failure != "":
		c.Warnings.Add(record.FailsOnOld, before.Failure, p.label)
	case before.Skip != "" && after.Skip != "":
		c.Warnings.Add(record.SkipsOnBoth, after.Skip, p.label)
	case after.Skip != "":
		c.Warnings.Add(record.SkipsOnNew, after.Skip, p.label)
	case before.Skip != "":
		c.Warnings.Add(record.SkipsOnOld, before.Skip, p.label)
	default:
		return false
	}
	return true
}

// ErrNothingInCommon marks two sides that leave no row to judge.
var ErrNothingInCommon = errors.New("the two sides have no benchmark in common that gives results")

func (c *Comparison) checkPairs() error {
	if slices.ContainsFunc(c.pairs, func(p *pair) bool { return p.fault() != "" || len(p.metrics()) > 0 }) {
		return nil
	}
	const shown = 3
	return fmt.Errorf("%w; %s", ErrNothingInCommon, strings.Join(c.Warnings[:min(shown, len(c.Warnings))].Strings(), "; "))
}

// checkConditions warns of a pair whose sides were not measured alike.
func (c *Comparison) checkConditions(p *pair) {
	before, after := p.sides[record.Old], p.sides[record.New]
	if before.Procs != after.Procs && before.Name == after.Name {
		c.Warnings.Add(record.OtherProcessors, fmt.Sprintf("%d and %d", max(1, before.Procs), max(1, after.Procs)), p.label)
		p.label = strings.Replace(p.label, after.Name, fullName(before.ID)+" → "+fullName(after.ID), 1)
	}
	if MachineOf(before) != MachineOf(after) {
		c.Warnings.Add(record.OtherMachines, fmt.Sprintf("%q and %q", MachineOf(before), MachineOf(after)))
	}
	for side, own := range p.sides {
		for _, m := range own.Metrics {
			if _, isShared := p.sides[1-side].Metric(m.Unit); !isShared {
				c.Warnings.Add(record.UnitOnOneSide, m.Unit, p.label)
			}
		}
	}
}

func fullName(id record.ID) string { return id.Name + store.Suffix(id.Procs) }

// MachineOf is what a stored series says of its machine.
func MachineOf(s *record.Series) string {
	return strings.Trim(s.Config["goos"]+"/"+s.Config["goarch"]+" "+s.Config["cpu"], "/ ")
}
