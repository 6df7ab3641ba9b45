package profile

import (
	"bytes"
	"cmp"
	"iter"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	pprof "github.com/google/pprof/profile"

	"github.com/tourbench/tourbench/bench/internal/record"
)

// The values of a sample: its number of samples or allocations, and their nanoseconds or bytes.
const (
	countIndex = iota
	valueIndex
)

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
		events += sample.Value[countIndex]
	}
	return events
}

// Graph returns the flame graph. It leaves out the harness's own frames above the strategy.
func (r *Recording) Graph() *record.Frame {
	root := &record.Frame{Name: "all"}
	for s, value := range r.samples(valueIndex) {
		root.Value += value
		frame := root
		for _, line := range s.withoutHarness() {
			name := shortName(line.Function.Name)
			at, found := slices.BinarySearchFunc(frame.Children, name, func(f *record.Frame, name string) int { return cmp.Compare(f.Name, name) })
			if !found {
				frame.Children = slices.Insert(frame.Children, at, &record.Frame{Name: name, Origin: r.code.originOf(line.Function.Name)})
			}
			frame = frame.Children[at]
			frame.Value += value
		}
	}
	return root
}

// Summary returns the recording as it is stored and shown, but for whose it is.
func (r *Recording) Summary(kind record.ProfileKind) record.Profile {
	const mostLines = 150
	lines := r.lines(valueIndex)
	p := record.Profile{Kind: kind, Root: r.Graph(), Lines: lines[:min(mostLines, len(lines))], Samples: r.Events(), Listing: r.listing()}
	if r.Calls > 0 {
		p.PerCall = float64(p.Root.Value) / float64(r.Calls)
	}
	var raw, folded bytes.Buffer
	_, _ = r.Raw.Write(&raw), r.Folded.Write(&folded) // a buffer takes anything
	p.Raw, p.Folded = raw.Bytes(), folded.Bytes()
	return p
}

// LocalShare is the share of the profile that falls in the code whose statements can be counted.
func (r *Recording) LocalShare() float64 {
	var local, total int64
	for s, value := range r.samples(valueIndex) {
		total += value
		if len(s) > 0 && isUnder(r.code.Local, s[len(s)-1].Function.Name) {
			local += value
		}
	}
	return float64(local) / float64(max(1, total))
}

// shares charges each sample to its innermost line outside the standard library. The keys have whole paths and names.
func (r *Recording) shares(index int) map[record.HotLine]float64 {
	shares, total := map[record.HotLine]float64{}, 0.0
	for s, value := range r.samples(index) {
		total += float64(value)
		for _, line := range slices.Backward(s) {
			if r.code.originOf(line.Function.Name) == record.Own {
				shares[record.HotLine{File: line.Function.Filename, Line: int(line.Line), Function: line.Function.Name}] += float64(value)
				break
			}
		}
	}
	for line := range shares {
		shares[line] /= total
	}
	return shares
}

// lines returns the costliest first, with their text if the source is at hand.
func (r *Recording) lines(index int) (lines []record.HotLine) {
	texts := map[string][]string{}
	for line, share := range r.shares(index) {
		if _, isRead := texts[line.File]; !isRead {
			texts[line.File] = sourceOf(line.File)
		}
		shown := record.HotLine{File: portablePath(line), Line: line.Line, Function: shortName(line.Function), Share: share}
		if text := texts[line.File]; line.Line >= 1 && line.Line <= len(text) {
			shown.Source = strings.Join(strings.Fields(text[line.Line-1]), " ")
		}
		lines = append(lines, shown)
	}
	slices.SortFunc(lines, func(a, b record.HotLine) int {
		return cmp.Or(cmp.Compare(b.Share, a.Share), cmp.Compare(a.File, b.File), a.Line-b.Line)
	})
	return lines
}

// listing returns the source of the function whose lines cost most. A line also has what it called.
func (r *Recording) listing() (listing []record.HotLine) {
	byFunction := map[string]float64{}
	var hottest record.HotLine
	for line, share := range r.shares(valueIndex) {
		byFunction[line.Function] += share
		if byFunction[line.Function] >= byFunction[hottest.Function] {
			hottest = line
		}
	}
	costs, total := map[int]int64{}, int64(0)
	for s, value := range r.samples(valueIndex) {
		total += value
		if at := s.index(hottest.Function); at >= 0 {
			costs[int(s[at].Line)] += value
		}
	}
	text, numbers := sourceOf(hottest.File), slices.Sorted(maps.Keys(costs))
	const longest = 80
	if len(numbers) == 0 || numbers[0] < 1 || numbers[len(numbers)-1] > len(text) || numbers[len(numbers)-1]-numbers[0] > longest {
		return nil
	}
	first, last := numbers[0], numbers[len(numbers)-1]
	for first > max(1, numbers[0]-longest) && !strings.Contains(text[first-1], "func") {
		first--
	}
	for last < len(text) && strings.HasPrefix(text[last-1], "\t") && last < first+longest {
		last++
	}
	for number := first; number <= last; number++ {
		listing = append(listing, record.HotLine{
			File: portablePath(hottest), Line: number, Function: shortName(hottest.Function),
			Share: float64(costs[number]) / float64(total), Source: strings.ReplaceAll(text[number-1], "\t", "    "),
		})
	}
	return listing
}

// sourceOf looks where the file was built, and under the current folder if the build trimmed its paths.
func sourceOf(file string) []string {
	for _, candidate := range []string{file, strings.TrimPrefix(file, modulePrefix)} {
		if data, err := os.ReadFile(candidate); err == nil {
			return strings.Split(strings.ReplaceAll(string(data), "\r", ""), "\n")
		}
	}
	return nil
}

// portablePath names a file by its package, and not by where it was built.
func portablePath(line record.HotLine) string {
	folders := strings.TrimSuffix(line.Function, shortName(line.Function))
	pkg, _, _ := strings.Cut(shortName(line.Function), ".")
	return strings.TrimPrefix(folders+pkg, modulePrefix) + "/" + path.Base(line.File)
}

// withStacks returns a profile with other stacks in place of its own.
func withStacks(raw *pprof.Profile, stacks []stack) *pprof.Profile {
	p := raw.Copy()
	p.Function, p.Location = nil, nil
	type place struct {
		function string
		line     int64
	}
	functions, locations := map[string]*pprof.Function{}, map[place]*pprof.Location{}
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
				locations[at] = &pprof.Location{
					ID:   uint64(len(p.Location) + 1),
					Line: []pprof.Line{{Function: functions[at.function], Line: at.line}},
				}
				p.Location = append(p.Location, locations[at])
			}
			p.Sample[i].Location = append(p.Sample[i].Location, locations[at])
		}
	}
	return p
}
