package gate

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/record"
)

// An index is the benchmarks of a side, with those that differ only in unimportant settings pooled.
type index struct {
	order  []record.ID
	series map[record.ID]*record.Series
	byName map[string][]record.ID // with the processors and without
}

func newIndex(all []*record.Series, keys []string) index {
	x := index{series: map[record.ID]*record.Series{}, byName: map[string][]record.ID{}}
	for _, s := range all {
		for _, key := range keys {
			if s.Config[key] != "" {
				s.Settings += fmt.Sprintf(" [%s: %s]", key, s.Config[key])
			}
		}
		if pooled := x.series[s.ID]; pooled != nil {
			pool(pooled, s)
			continue
		}
		x.order = append(x.order, s.ID)
		x.series[s.ID] = s
		for _, name := range slices.Compact([]string{s.Name, fullName(s.ID)}) {
			x.byName[name] = append(x.byName[name], s.ID)
		}
	}
	return x
}

func pool(into, s *record.Series) {
	into.Failure = cmp.Or(into.Failure, s.Failure)
	into.IsRefuted = into.IsRefuted || s.IsRefuted
	into.Samples = append(into.Samples, s.Samples...)
	for _, m := range s.Metrics {
		if _, known := into.Metric(m.Unit); !known {
			into.Metrics = append(into.Metrics, m)
		}
	}
}

// tellingKeys returns the settings that tell benchmarks apart: those that take several values on a
// side, of which the other side has one too. A date or a commit does not.
func (c *Comparison) tellingKeys() (keys []string) {
	var values [2]map[string]map[string]bool
	varies := map[string]bool{}
	for side, set := range c.sides {
		values[side] = map[string]map[string]bool{}
		first := map[record.ID]*record.Series{}
		for _, series := range set.Series {
			if len(series.Samples) == 0 {
				continue
			}
			first[series.ID] = cmp.Or(first[series.ID], series)
			for key, value := range series.Config {
				if values[side][key] == nil {
					values[side][key] = map[string]bool{}
				}
				values[side][key][value] = true
				varies[key] = varies[key] || first[series.ID].Config[key] != value
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(varies)) {
		shared := slices.ContainsFunc(slices.Collect(maps.Keys(values[0][key])), func(value string) bool { return values[1][key][value] })
		switch {
		case varies[key] && shared:
			keys = append(keys, key)
		case varies[key]:
			c.Warnings.Add(record.PooledSettings, "", strconv.Quote(key))
		}
	}
	return keys
}

// counterpart finds a benchmark of the other side: with the same name, or else the only one that
// differs in nothing but its processors, or in a package that one side does not state.
func (x index) counterpart(id record.ID, own index) (record.ID, bool) {
	if x.series[id] != nil {
		return id, true
	}
	if theirs := x.alike(id); len(theirs) == 1 && len(own.alike(id)) == 1 {
		return theirs[0], true
	}
	return record.ID{}, false
}

func (x index) alike(id record.ID) (found []record.ID) {
	for _, other := range slices.Concat(x.byName[id.Name], x.byName[fullName(id)]) {
		samePackage := other.Package == id.Package || other.Package == "" || id.Package == ""
		sameName := other.Name == id.Name || fullName(other) == fullName(id)
		if samePackage && sameName && other.Settings == id.Settings && !slices.Contains(found, other) {
			found = append(found, other)
		}
	}
	return found
}

// explainsAbsence reports whether a benchmark is missing because its package or its parent has failed.
func (x index) explainsAbsence(id record.ID) bool {
	return slices.ContainsFunc(x.order, func(other record.ID) bool {
		s := x.series[other]
		return s.Failure != "" && s.Package == id.Package && (s.FailsPackage || strings.HasPrefix(id.Name, s.Name+"/"))
	})
}

// Labels names some benchmarks as a comparison would.
func Labels(ids []record.ID) map[record.ID]string {
	var all []*record.Series
	for _, id := range ids {
		all = append(all, &record.Series{ID: id})
	}
	return newIndex(all, nil).labels()
}

// labels names each benchmark, with as much as it takes to tell it from its namesakes.
func (x index) labels() map[record.ID]string {
	labels := map[record.ID]string{}
	for _, id := range x.order {
		others := slices.DeleteFunc(slices.Clone(x.byName[id.Name]), func(other record.ID) bool { return other.Name != id.Name })
		label := id.Name
		if slices.ContainsFunc(others, func(other record.ID) bool { return other.Procs != id.Procs }) {
			label = fullName(id)
		}
		others = slices.DeleteFunc(others, func(other record.ID) bool { return other.Package == id.Package })
		switch {
		case slices.ContainsFunc(others, func(other record.ID) bool { return path.Base(other.Package) == path.Base(id.Package) }):
			label = id.Package + "." + label
		case len(others) > 0:
			label = path.Base(id.Package) + "." + label
		}
		labels[id] = label + id.Settings
	}
	return labels
}
