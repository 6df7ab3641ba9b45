package compare

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/benchtext"
	"github.com/tourbench/tourbench/bench/internal/meter"
	"github.com/tourbench/tourbench/bench/internal/verdict"
	"github.com/tourbench/tourbench/internal/human"
)

// A pair is one benchmark on both sides. old is nil if it failed on the new side and has no counterpart.
type pair struct {
	label    string
	old, new *benchtext.Series
}

// units lists those that both sides have, the time first.
func (p *pair) units() []string {
	if p.fault() != "" {
		return nil
	}
	units := slices.DeleteFunc(slices.Sorted(maps.Keys(p.new.Values)), func(unit string) bool { return len(p.old.Values[unit]) == 0 })
	if at := slices.Index(units, benchtext.TimeUnit); at > 0 {
		units = slices.Insert(slices.Delete(units, at, at+1), 0, benchtext.TimeUnit)
	}
	return units
}

// The metrics of tourbench's own benchmarks. Beside a unit of work, an answer must not change.
var (
	workUnits   = []string{"recursions/op", "updates/op", "squares/op"}
	answerUnits = []string{"tours/op", "steps/op", "answer/op"}
)

// answerKey holds, in the configuration of a series from a run, an answer of any length.
const answerKey = " answer"

func cycleSource(s *benchtext.Series) string {
	for unit := range s.Values {
		for _, source := range []string{meter.Counters, meter.Estimate} {
			if strings.HasPrefix(unit, meter.Label(source)+"/") && !strings.HasSuffix(unit, "/op") {
				return source
			}
		}
	}
	return ""
}

// isOurs tells a benchmark of this harness from another project's, whose tours/op is an ordinary metric.
func isOurs(s *benchtext.Series) bool {
	countsWork := slices.ContainsFunc(workUnits, func(unit string) bool { return len(s.Values[unit]) > 0 })
	return countsWork || cycleSource(s) != "" || strings.HasPrefix(s.Name, "Tour/board=")
}

func (p *pair) fault() string {
	if p.new.Failure != "" {
		return "FAILED: " + p.new.Failure
	}
	before, after := p.old.Config[answerKey], p.new.Config[answerKey]
	if before != "" && after != "" && before != after {
		return human.Line(fmt.Sprintf("WRONG COUNT: %s became %s", before, after))
	}
	for _, unit := range answerUnits {
		if len(p.old.Values[unit]) == 0 || !isOurs(p.new) {
			continue
		}
		for _, answer := range p.new.Values[unit] {
			if answer != p.old.Values[unit][0] {
				return fmt.Sprintf("WRONG COUNT: %.0f became %.0f", p.old.Values[unit][0], answer)
			}
		}
	}
	return ""
}

// work says exactly how the work changed.
func (p *pair) work() string {
	for _, unit := range workUnits {
		before, after := int64(verdict.Middle(p.old.Values[unit])), int64(verdict.Middle(p.new.Values[unit]))
		switch {
		case before <= 0 || after <= 0:
		case before == after:
			return "same"
		default:
			return fmt.Sprintf("%s → %s %s (%+d)", human.Int(before), human.Int(after), strings.TrimSuffix(unit, "/op"), after-before)
		}
	}
	return ""
}

// An identity is what tells a benchmark from the others of its side.
type identity struct{ pkg, name, procs, config string }

// An index is the benchmarks of a side, with those that differ only in unimportant settings pooled.
type index struct {
	order  []identity
	series map[identity]*benchtext.Series
}

func newIndex(all []*benchtext.Series, keys []string, literal bool) index {
	x := index{series: map[identity]*benchtext.Series{}}
	suffixes := processorSuffixes(all)
	for _, s := range all {
		id := identity{pkg: s.Package, name: s.Name}
		if suffix := numberSuffix.FindString(s.Name); suffixes[suffix] && !literal {
			id.name, id.procs = strings.TrimSuffix(s.Name, suffix), suffix
		}
		for _, key := range keys {
			if s.Config[key] != "" {
				id.config += fmt.Sprintf(" [%s: %s]", key, s.Config[key])
			}
		}
		pooled := x.series[id]
		if pooled == nil {
			x.order, x.series[id] = append(x.order, id), s
			continue
		}
		pooled.Failure = cmp.Or(pooled.Failure, s.Failure)
		for unit, values := range s.Values {
			if pooled.Failure == "" {
				pooled.Values[unit] = append(pooled.Values[unit], values...)
			}
		}
	}
	return x
}

var (
	numberSuffix = regexp.MustCompile(`-\d+$`)
	// A function's name cannot hold a dash, and a number seldom follows another.
	certainSuffix = regexp.MustCompile(`^[^/]*-\d+$|\d-\d+$`)
)

// processorSuffixes returns the endings, such as -8, that are the number of processors. On one
// processor go test adds none, so the -64 of Hash/size-64 needs evidence before it is taken for one.
func processorSuffixes(all []*benchtext.Series) map[string]bool {
	suffixes, firstEnding := map[string]bool{}, map[string]string{}
	for _, s := range all {
		suffix, ending := numberSuffix.FindString(s.Name), path.Base(s.Name)
		firstEnding[suffix] = cmp.Or(firstEnding[suffix], ending)
		if suffix != "" && (certainSuffix.MatchString(s.Name) || firstEnding[suffix] != ending) {
			suffixes[suffix] = true
		}
	}
	// Both Hash/size-64 and Sum/n-64 prove nothing if a name beside them has no number at all.
	isTelling := func(s *benchtext.Series) bool { return s.Failure != "" || certainSuffix.MatchString(s.Name) }
	if firstEnding[""] != "" && !slices.ContainsFunc(all, isTelling) {
		return nil
	}
	return suffixes
}

// tellingKeys returns the settings that tell benchmarks apart: those that take several values on a
// side, of which the other side has one too. A date or a commit does not.
func (c *Comparison) tellingKeys() (keys []string) {
	var values [2]map[string]map[string]bool
	varies := map[string]bool{}
	for i, s := range c.sides {
		values[i] = map[string]map[string]bool{}
		first := map[[2]string]*benchtext.Series{}
		for _, series := range s.Series {
			if series.Failure != "" {
				continue
			}
			name := [2]string{series.Package, series.Name}
			first[name] = cmp.Or(first[name], series)
			for key, value := range series.Config {
				if values[i][key] == nil {
					values[i][key] = map[string]bool{}
				}
				values[i][key][value] = true
				varies[key] = varies[key] || first[name].Config[key] != value
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(varies)) {
		shared := slices.ContainsFunc(slices.Collect(maps.Keys(values[0][key])), func(value string) bool { return values[1][key][value] })
		switch {
		case varies[key] && shared:
			keys = append(keys, key)
		case varies[key]:
			c.warn("results with different values of %q were pooled, since the two sides have none in common", key)
		}
	}
	return keys
}

// counterpart finds a benchmark of the other side: with the same name, or else the only one that
// differs in nothing but its processors, or in a package that one side does not state.
func (x index) counterpart(id identity, own index) (identity, bool) {
	if x.series[id] != nil {
		return id, true
	}
	alike := func(other identity) bool {
		samePackage := other.pkg == id.pkg || other.pkg == "" || id.pkg == ""
		sameName := other.name == id.name || other.name+other.procs == id.name+id.procs
		return samePackage && sameName && other.config == id.config
	}
	only := func(ids []identity) []identity {
		return slices.DeleteFunc(slices.Clone(ids), func(other identity) bool { return !alike(other) })
	}
	if theirs := only(x.order); len(theirs) == 1 && len(only(own.order)) == 1 {
		return theirs[0], true
	}
	return identity{}, false
}

// labels names each benchmark, with as much as it takes to tell it from its namesakes.
func (x index) labels() map[identity]string {
	namesakes := map[string][]identity{}
	for _, id := range x.order {
		namesakes[id.name] = append(namesakes[id.name], id)
	}
	labels := map[identity]string{}
	for _, id := range x.order {
		label, others := id.name, namesakes[id.name]
		if slices.ContainsFunc(others, func(other identity) bool { return other.procs != id.procs }) {
			label += id.procs
		}
		switch {
		case slices.ContainsFunc(others, func(other identity) bool { return other.pkg != id.pkg && path.Base(other.pkg) == path.Base(id.pkg) }):
			label = id.pkg + "." + label
		case slices.ContainsFunc(others, func(other identity) bool { return other.pkg != id.pkg }):
			label = path.Base(id.pkg) + "." + label
		}
		labels[id] = label + id.config
	}
	return labels
}

// match pairs the benchmarks of the two sides, and names those that it cannot.
func (c *Comparison) match() error {
	keys, literal := c.tellingKeys(), c.sides[0].noise == nil // revisions are listed without suffixes
	before, after := newIndex(c.sides[0].Series, keys, literal), newIndex(c.sides[1].Series, keys, literal)
	oldLabels, newLabels := before.labels(), after.labels()
	var alone [2][]string
	used := map[identity]bool{}
	for _, id := range after.order {
		oldID, found := before.counterpart(id, after)
		p := &pair{newLabels[id], before.series[oldID], after.series[id]}
		used[oldID] = true
		switch {
		case p.new.Failure != "":
		case !found:
			alone[1] = append(alone[1], p.label)
			continue
		case p.old.Failure != "":
			c.warn("%s failed on the old side, so it is left out: %s", p.label, p.old.Failure)
			continue
		default:
			c.checkConditions(p, oldID, id)
		}
		c.pairs = append(c.pairs, p)
	}
	for _, id := range before.order {
		if !used[id] {
			alone[0] = append(alone[0], oldLabels[id])
		}
	}
	if crashed := c.sides[1]; crashed.Crash != "" {
		c.pairs = append(c.pairs, &pair{label: cmp.Or(crashed.CrashedIn, "(the run)"), new: &benchtext.Series{Failure: crashed.Crash}})
	}
	if crash := c.sides[0].Crash; crash != "" {
		c.warn("the old side did not finish: %s", crash)
	}
	for i, age := range []string{"old", "new"} {
		if len(alone[i]) > 0 {
			c.warn("not compared, as on the %s side only: %s", age, strings.Join(alone[i], ", "))
		}
	}
	if !slices.ContainsFunc(c.pairs, func(p *pair) bool { return p.fault() != "" || len(p.units()) > 0 }) {
		return fmt.Errorf("the two sides have no benchmark in common; %s", human.Line(strings.Join(c.Warnings, "; ")))
	}
	return nil
}

// checkConditions warns of a pair whose sides were not measured alike.
func (c *Comparison) checkConditions(p *pair, oldID, newID identity) {
	if oldID.procs != newID.procs && oldID.name == newID.name {
		processors := func(id identity) string { return strings.TrimPrefix(cmp.Or(id.procs, "1"), "-") }
		c.warn("results on %s processors are set against results on %s", processors(oldID), processors(newID))
		p.label = strings.Replace(p.label, newID.name, oldID.name+oldID.procs+" → "+newID.name+newID.procs, 1)
	}
	machine := func(s *benchtext.Series) string {
		return strings.Trim(s.Config["goos"]+"/"+s.Config["goarch"]+" "+s.Config["cpu"], "/ ")
	}
	if machine(p.old) != machine(p.new) {
		c.warn("the machines differ: %q and %q", machine(p.old), machine(p.new))
	}
	if before, after := cycleSource(p.old), cycleSource(p.new); before != after && before != "" && after != "" {
		c.warn("the cycle sources differ (%s and %s), so their cycles cannot be compared", before, after)
	}
	for _, own := range [][2]*benchtext.Series{{p.old, p.new}, {p.new, p.old}} {
		for _, unit := range slices.Sorted(maps.Keys(own[0].Values)) {
			if len(own[1].Values[unit]) == 0 {
				c.warn("%s is not compared where only one side reports it, as in %s", unit, c.firstLacking(unit, p.label))
			}
		}
	}
}

// firstLacking keeps the warnings about a unit to one.
func (c *Comparison) firstLacking(unit, label string) string {
	if c.lacking == nil {
		c.lacking = map[string]string{}
	}
	c.lacking[unit] = cmp.Or(c.lacking[unit], label)
	return c.lacking[unit]
}
