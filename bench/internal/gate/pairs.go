package gate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/bench/internal/store"
	"github.com/tourbench/tourbench/bench/internal/turns"
	"github.com/tourbench/tourbench/internal/human"
)

// A pair is one benchmark on both sides. old is empty if it failed on the new side and has no counterpart.
type pair struct {
	label    string
	old, new *record.Series

	method    string // by which it was measured
	unchanged string // why the change cannot reach it
	match     *turns.Match
}

// metrics lists those that both sides have, the time first.
func (p *pair) metrics() (shared []record.Metric) {
	if p.fault() != "" {
		return nil
	}
	for _, m := range p.new.Metrics {
		if old, ok := p.old.Metric(m.Unit); ok && m.Role != record.Steady {
			m.Exact, m.HigherIsBetter = m.Exact || old.Exact, m.HigherIsBetter || old.HigherIsBetter
			shared = append(shared, m)
		}
	}
	return shared
}

func (p *pair) fault() string {
	if p.new.Failure != "" {
		return "FAILED: " + p.new.Failure
	}
	if before, after := p.old.Answer, p.new.Answer; before != "" && after != "" && before != after {
		return human.Line(fmt.Sprintf("WRONG COUNT: %s became %s", before, after))
	}
	for _, m := range p.new.Metrics {
		if m.Role != record.Answer {
			continue
		}
		before := p.old.Values(m.Unit)
		for _, answer := range p.new.Values(m.Unit) {
			if len(before) > 0 && answer != before[0] {
				return fmt.Sprintf("WRONG COUNT: %.0f became %.0f", before[0], answer)
			}
		}
	}
	return ""
}

// work says exactly how the work changed.
func (p *pair) work() string {
	for _, m := range p.metrics() {
		before, after := int64(stats.Middle(p.old.Values(m.Unit))), int64(stats.Middle(p.new.Values(m.Unit)))
		switch {
		case m.Role != record.Work || before <= 0 || after <= 0:
		case before == after:
			return "same"
		default:
			return fmt.Sprintf("%s → %s %s (%+d)", human.Int(before), human.Int(after), strings.TrimSuffix(m.Unit, "/op"), after-before)
		}
	}
	return ""
}

var ages = [2]string{"old", "new"}

// match pairs the benchmarks of the two sides, and names those that it cannot.
func (c *Comparison) match() {
	keys := c.tellingKeys()
	before, after := newIndex(c.sides[0].Series, keys), newIndex(c.sides[1].Series, keys)
	oldLabels, newLabels := before.labels(), after.labels()
	used := map[record.ID]bool{}
	for _, id := range after.order {
		oldID, found := before.counterpart(id, after)
		used[oldID] = true
		c.admit(&pair{label: newLabels[id], old: cmp.Or(before.series[oldID], new(record.Series)), new: after.series[id]}, found)
	}
	for _, id := range before.order {
		switch old := before.series[id]; {
		case used[id] || old.Skip != "":
		case old.Failure != "":
			c.leaveOut(&pair{label: oldLabels[id], old: old, new: new(record.Series)})
		case !after.explainsAbsence(id):
			c.AloneIDs[0] = append(c.AloneIDs[0], id)
		}
	}
	if crashed := c.sides[1]; crashed.Crash != "" {
		label := cmp.Or(crashed.CrashedIn, "(the run)")
		c.pairs = append(c.pairs, &pair{label: label, old: new(record.Series), new: &record.Series{ID: record.ID{Name: label}, Failure: crashed.Crash}})
	}
	if crash := c.sides[0].Crash; crash != "" {
		c.warn("the old side did not finish: %s", crash)
	}
	for side, labels := range [2]map[record.ID]string{oldLabels, newLabels} {
		var names []string
		for _, id := range c.AloneIDs[side] {
			names = append(names, labels[id])
		}
		if len(names) > 0 {
			c.warn("not compared, as on the %s side only: %s", ages[side], human.Some(names))
		}
	}
}

func (c *Comparison) admit(p *pair, hasCounterpart bool) {
	switch {
	case c.Only != nil && !p.new.Whole && !c.Only(p.new.ID), c.leaveOut(p):
	case p.new.Failure != "":
		c.pairs = append(c.pairs, p)
	case !hasCounterpart:
		c.AloneIDs[1] = append(c.AloneIDs[1], p.new.ID)
	default:
		c.checkConditions(p)
		c.pairs = append(c.pairs, p)
	}
}

// leaveOut reports whether a pair has nothing to compare through no fault of the new side, and says why.
func (c *Comparison) leaveOut(p *pair) bool {
	switch {
	case p.new.Refuted:
		return false
	case p.old.Failure != "" && p.new.Failure != "":
		c.warn("%s fails on both sides, so it is left out: %s", p.label, p.new.Failure)
	case p.new.Failure != "":
		return false
	case p.old.Failure != "":
		c.warn("%s failed on the old side, so it is left out: %s", p.label, p.old.Failure)
	case p.old.Skip != "" && p.new.Skip != "":
		c.warn("%s is skipped: %s", p.label, p.new.Skip)
	case p.new.Skip != "":
		c.warn("%s is skipped on the new side: %s", p.label, p.new.Skip)
	case p.old.Skip != "":
		c.warn("%s is skipped on the old side: %s", p.label, p.old.Skip)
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
	return fmt.Errorf("%w; %s", ErrNothingInCommon, strings.Join(c.Warnings[:min(shown, len(c.Warnings))], "; "))
}

// checkConditions warns of a pair whose sides were not measured alike.
func (c *Comparison) checkConditions(p *pair) {
	if p.old.Procs != p.new.Procs && p.old.Name == p.new.Name {
		processors := func(s *record.Series) string { return strconv.Itoa(max(1, s.Procs)) }
		c.warn("results on %s processors are set against results on %s", processors(p.old), processors(p.new))
		p.label = strings.Replace(p.label, p.new.Name, fullName(p.old.ID)+" → "+fullName(p.new.ID), 1)
	}
	if machineOf(p.old) != machineOf(p.new) {
		c.warn("the machines differ: %q and %q", machineOf(p.old), machineOf(p.new))
	}
	if before, after := p.old.CycleSource, p.new.CycleSource; before != after && before != "" && after != "" {
		c.warn("the cycle sources differ (%s and %s), so their cycles cannot be compared", before, after)
	}
	for _, own := range [][2]*record.Series{{p.old, p.new}, {p.new, p.old}} {
		for _, m := range own[0].Metrics {
			if _, shared := own[1].Metric(m.Unit); !shared && m.Role != record.Steady {
				c.warn("%s is not compared where only one side reports it, as in %s", m.Unit, c.firstLacking(m.Unit, p.label))
			}
		}
	}
}

func fullName(id record.ID) string { return id.Name + store.Suffix(id.Procs) }

func machineOf(s *record.Series) string {
	return strings.Trim(s.Config["goos"]+"/"+s.Config["goarch"]+" "+s.Config["cpu"], "/ ")
}

// firstLacking keeps the warnings about a unit to one.
func (c *Comparison) firstLacking(unit, label string) string {
	if c.lacking == nil {
		c.lacking = map[string]string{}
	}
	c.lacking[unit] = cmp.Or(c.lacking[unit], label)
	return c.lacking[unit]
}
