package profile

import (
	"cmp"
	"iter"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/google/pprof/profile"

	"github.com/tourbench/tourbench/bench/internal/runfile"
)

// valueIndex selects nanoseconds in a CPU profile, and allocated bytes in one of allocations.
const valueIndex = 1

const (
	modulePrefix = "github.com/tourbench/tourbench/"
	// harness is the path of the packages through which every contender is called.
	harness = modulePrefix + "bench"
)

// withoutHarness drops the frames down to the last of the harness or of package testing.
func (s stack) withoutHarness() stack {
	for i, line := range slices.Backward(s) {
		name := line.Function.Name
		if strings.HasPrefix(name, harness+".") || strings.HasPrefix(name, harness+"/") || strings.HasPrefix(name, "testing.(*B).runN") {
			return s[i+1:]
		}
	}
	return s
}

// PerCall is the nanoseconds or bytes of one call, or 0 if that is not known.
func (r *Recording) PerCall() float64 {
	if r.Calls == 0 {
		return 0
	}
	return float64(r.Graph().Value) / float64(r.Calls)
}

// samples yields the folded stacks that have a cost.
func (r *Recording) samples(index int) iter.Seq2[stack, int64] {
	return func(yield func(stack, int64) bool) {
		for _, sample := range r.Folded.Sample {
			if value := sample.Value[index]; value > 0 && !yield(stackOf(sample), value) {
				return
			}
		}
	}
}

// Events is the number of samples, or of allocations.
func (r *Recording) Events() (events int64) {
	for _, sample := range r.Raw.Sample {
		events += sample.Value[0]
	}
	return events
}

// Graph returns the flame graph. It leaves out the harness's own frames above the strategy.
func (r *Recording) Graph() *runfile.Frame {
	root := &runfile.Frame{Name: "all"}
	for s, value := range r.samples(valueIndex) {
		root.Value += value
		frame := root
		for _, line := range s.withoutHarness() {
			name := shortName(line.Function.Name)
			at, found := slices.BinarySearchFunc(frame.Children, name, func(f *runfile.Frame, name string) int { return cmp.Compare(f.Name, name) })
			if !found {
				frame.Children = slices.Insert(frame.Children, at, &runfile.Frame{Name: name})
			}
			frame = frame.Children[at]
			frame.Value += value
		}
	}
	return root
}

// HotLines returns the costliest lines, with their text if the source is at hand.
func (r *Recording) HotLines(most int) []runfile.HotLine { return r.lines(most, valueIndex) }

// FrequentLines is HotLines by the number of allocations, and not their bytes.
func (r *Recording) FrequentLines(most int) []runfile.HotLine { return r.lines(most, 0) }

func (r *Recording) lines(most, index int) []runfile.HotLine {
	costs, total := map[runfile.HotLine]int64{}, int64(0)
	for s, value := range r.samples(index) {
		total += value
		for _, line := range slices.Backward(s) {
			if IsOwn(line.Function.Name) {
				costs[runfile.HotLine{File: line.Function.Filename, Line: int(line.Line), Function: line.Function.Name}] += value
				break
			}
		}
	}
	lines := slices.SortedFunc(maps.Keys(costs), func(a, b runfile.HotLine) int {
		return cmp.Or(cmp.Compare(costs[b], costs[a]), cmp.Compare(a.File, b.File), a.Line-b.Line)
	})
	lines = lines[:min(most, len(lines))]
	for i, line := range lines {
		lines[i] = runfile.HotLine{
			File: portablePath(line), Line: line.Line, Function: shortName(line.Function),
			Share: float64(costs[line]) / float64(total), Source: sourceLine(line.File, line.Line),
		}
	}
	return lines
}

// portablePath names a file by its package, and not by where it was built.
func portablePath(line runfile.HotLine) string {
	folders := strings.TrimSuffix(line.Function, shortName(line.Function))
	pkg, _, _ := strings.Cut(shortName(line.Function), ".")
	return strings.TrimPrefix(folders+pkg, modulePrefix) + "/" + path.Base(line.File)
}

// sourceLine looks where the file was built, and under the current folder if the build trimmed its paths.
func sourceLine(file string, number int) string {
	for _, candidate := range []string{file, strings.TrimPrefix(file, modulePrefix)} {
		data, _ := os.ReadFile(candidate)
		if lines := strings.Split(string(data), "\n"); number >= 1 && number < len(lines) {
			return strings.Join(strings.Fields(lines[number-1]), " ")
		}
	}
	return ""
}

// withStacks returns a profile with other stacks in place of its own.
func withStacks(raw *profile.Profile, stacks []stack) *profile.Profile {
	p := raw.Copy()
	p.Function, p.Location = nil, nil
	type place struct {
		function string
		line     int64
	}
	functions, locations := map[string]*profile.Function{}, map[place]*profile.Location{}
	for i, s := range stacks {
		p.Sample[i].Location = nil
		for _, line := range slices.Backward(s) {
			at := place{line.Function.Name, line.Line}
			if functions[at.function] == nil {
				function := *line.Function
				function.ID = uint64(len(p.Function) + 1)
				functions[at.function], p.Function = &function, append(p.Function, &function)
			}
			if locations[at] == nil {
				locations[at] = &profile.Location{
					ID:   uint64(len(p.Location) + 1),
					Line: []profile.Line{{Function: functions[at.function], Line: at.line}},
				}
				p.Location = append(p.Location, locations[at])
			}
			p.Sample[i].Location = append(p.Sample[i].Location, locations[at])
		}
	}
	return p
}
