package compare

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/tourbench/tourbench/internal/human"
	"github.com/tourbench/tourbench/internal/meter"
	"github.com/tourbench/tourbench/internal/runfile"
	"github.com/tourbench/tourbench/internal/textfile"
)

const maxFile = 256 << 20

// A series is all the samples of one benchmark on one side.
type series struct {
	pkg, name string
	procs     string // the suffix that go test adds to the name
	seconds   []float64
	work      uint64
	unit      string
	answer    string
	failure   string
	noise     float64
}

// results are one side of a comparison.
type results struct {
	series          []*series
	byName          map[string][]*series
	machine, cycles string
	warnings        []string
}

func (r *results) get(pkg, name, procs string) *series {
	for _, s := range r.byName[name] {
		if s.pkg == pkg && s.procs == procs {
			return s
		}
	}
	if r.byName == nil {
		r.byName = map[string][]*series{}
	}
	s := &series{pkg: pkg, name: name, procs: procs}
	r.series, r.byName[name] = append(r.series, s), append(r.byName[name], s)
	return s
}

// find returns the counterpart of a series from the other side. The number of processors
// matters only where a side ran the benchmark with several.
func (r *results) find(s *series, other *results) *series {
	unique := len(r.byName[s.name]) == 1 && len(other.byName[s.name]) == 1
	for _, candidate := range r.byName[s.name] {
		if (unique || candidate.procs == s.procs) && (candidate.pkg == s.pkg || unique && (candidate.pkg == "" || s.pkg == "")) {
			return candidate
		}
	}
	return nil
}

// label names a series, in full where its name alone is not enough.
func (r *results) label(s *series) string {
	namesakes := r.byName[s.name]
	switch {
	case len(namesakes) == 1:
		return s.name
	case slices.ContainsFunc(namesakes, func(other *series) bool { return other.pkg != s.pkg }):
		return path.Base(s.pkg) + "." + s.name + s.procs
	}
	return s.name + s.procs
}

func load(path string) (*results, error) {
	path = cmp.Or(storedIn(path), path)
	text, err := textfile.ReadFile(path, maxFile)
	if err != nil {
		return nil, err
	}
	var r *results
	if strings.HasSuffix(path, runfile.JSONName) || runHeader.MatchString(text) {
		r, err = fromRun(text)
	} else {
		r = fromBenchmarks(text)
	}
	if err == nil && len(r.series) == 0 {
		err = errors.New("it holds no benchmark results")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for i, warning := range r.warnings {
		r.warnings[i] = path + ": " + warning
	}
	return r, nil
}

func fromRun(text string) (*results, error) {
	run, err := runfile.Parse(text)
	if err != nil {
		return nil, err
	}
	m := run.Machine
	r := &results{machine: m.OS + "/" + m.Arch + " " + m.CPU, cycles: m.CycleSource}
	if run.Partial {
		r.warnings = append(r.warnings, "the run is partial")
	}
	for _, w := range run.Workloads {
		for _, e := range w.Entries {
			if e.Control || e.Error == "" && len(e.Samples) == 0 {
				continue
			}
			s := r.get("", w.BenchmarkName(e.Strategy), "")
			s.seconds, s.work, s.unit, s.answer, s.failure, s.noise = e.Seconds(), e.Work, w.Unit(e)+"s", w.Answer, e.Error, w.Noise()
		}
	}
	return r, nil
}

var (
	runHeader  = regexp.MustCompile(`^\s*\{\s*"format"`)
	nameLine   = regexp.MustCompile(`^Benchmark\S*`)
	numberLine = regexp.MustCompile(`^\s+\d+\s+[\d.e+]+ \S+/`)
	failLine   = regexp.MustCompile(`--- FAIL: Benchmark(\S+)`)
	configLine = regexp.MustCompile(`^(goos|goarch|cpu|pkg|partial): `)
	procsTail  = regexp.MustCompile(`-\d+$`)
)

// tidy keeps the lines that matter. A benchmark that prints splits its own line in two, and that is mended.
func tidy(text string) (kept string, failed []string) {
	var lines strings.Builder
	pending := ""
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line[:min(len(line), 1<<15)], "\n")
		name := nameLine.FindString(strings.TrimLeft(line, " \t"))
		switch failure := failLine.FindStringSubmatch(line); {
		case failure != nil:
			failed = append(failed, procsTail.ReplaceAllString(failure[1], ""))
		case name != "" && numberLine.MatchString(strings.TrimLeft(line, " \t")[len(name):]):
			lines.WriteString(strings.TrimLeft(line, " \t") + "\n")
		case name != "":
			pending = name
		case pending != "" && numberLine.MatchString(" "+line):
			lines.WriteString(pending + " " + line + "\n")
			pending = ""
		case configLine.MatchString(line):
			lines.WriteString(strings.TrimSpace(line) + "\n")
		}
	}
	return lines.String(), failed
}

func fromBenchmarks(text string) *results {
	r, unread := new(results), 0
	text, failed := tidy(text)
	for reader := benchfmt.NewReader(strings.NewReader(text), ""); reader.Scan(); {
		result, ok := reader.Result().(*benchfmt.Result)
		if !ok || !r.add(result) {
			unread++
		}
	}
	if unread > 0 {
		r.warnings = append(r.warnings, "passed over "+human.Plural(unread, "line")+" with no time in it")
	}
	if strings.Contains(text, "partial: true\n") {
		r.warnings = append(r.warnings, "the run is partial")
	}
	for _, name := range failed {
		// The parent of a failed benchmark fails too.
		if slices.ContainsFunc(failed, func(other string) bool { return strings.HasPrefix(other, name+"/") }) {
			continue
		}
		if len(r.byName[name]) == 0 {
			r.get("", name, "")
		}
		r.byName[name][0].failure = "the benchmark reported a failure"
	}
	return r
}

func (r *results) add(result *benchfmt.Result) bool {
	seconds, timed := result.Value("sec/op")
	if !timed || !(seconds > 0) || math.IsInf(seconds, 0) {
		return false
	}
	name := result.Name.String()
	procs := procsTail.FindString(name)
	s := r.get(result.GetConfig("pkg"), strings.TrimSuffix(name, procs), procs)
	s.seconds = append(s.seconds, seconds)
	r.machine = strings.TrimSpace(result.GetConfig("goos") + "/" + result.GetConfig("goarch") + " " + result.GetConfig("cpu"))
	for _, value := range result.Values {
		switch unit, per, _ := strings.Cut(value.Unit, "/"); {
		case unit == meter.Label(meter.Counters):
			r.cycles = meter.Counters
		case unit == meter.Label(meter.Estimate):
			r.cycles = meter.Estimate
		case per != "op":
		case unit == "recursions" || unit == "updates" || unit == "squares":
			s.work, s.unit = uint64(value.Value), unit
		case unit == "tours":
			s.setAnswer(value.Value)
		case unit == "steps" && strings.HasPrefix(name, "Walk/"):
			s.setAnswer(value.Value + 1)
		}
	}
	return true
}

func (s *series) setAnswer(value float64) {
	answer := strconv.FormatFloat(value, 'f', -1, 64)
	if s.answer != "" && s.answer != answer {
		s.failure = fmt.Sprintf("its samples count both %s and %s", s.answer, answer)
	}
	s.answer = answer
}
