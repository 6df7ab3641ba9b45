package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/internal/atomicfile"
	"github.com/tourbench/tourbench/internal/textfile"
)

// The files of a run.
const (
	JSONName  = "run.json"
	BenchName = "bench.txt"
)

const maxFile = 512 << 20

// Format is the version of run.json. Fields may be added within a version, but none changes its meaning.
const Format = 2

// Save writes run.json.
func Save(dir string, r *record.Run) error {
	r.Format = Format
	return atomicfile.Write(filepath.Join(dir, JSONName), func(w io.Writer) error { return json.NewEncoder(w).Encode(r) })
}

// Load reads a run from its folder, or from its run.json.
func Load(path string) (*record.Run, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, JSONName)
	}
	text, err := textfile.ReadFile(path, maxFile)
	if err != nil {
		return nil, err
	}
	run, err := Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return run, nil
}

// Parse reads the text of a run.json, and checks all that later code relies on.
func Parse(text string) (*record.Run, error) {
	var r record.Run
	decoder := json.NewDecoder(strings.NewReader(text))
	switch err := decoder.Decode(&r); {
	case r.Format > Format:
		return nil, fmt.Errorf("it has format %d, which is newer than the %d that this version reads: upgrade to open it", r.Format, Format)
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errors.New("the file is empty or truncated")
	case err != nil:
		return nil, fmt.Errorf("it is damaged, or is not a run: %w", err)
	case r.Format < 1 || decoder.More():
		return nil, errors.New("it is not a run: it has no format version, or has more after its end")
	}
	if r.Format == 1 {
		if err := upgrade(text, &r); err != nil {
			return nil, fmt.Errorf("it is damaged: %w", err)
		}
	}
	if what := fault(&r); what != "" {
		return nil, fmt.Errorf("it is damaged: %s", what)
	}
	return &r, nil
}

func fault(r *record.Run) string {
	within := func(value, least float64) bool { return value >= least && value < 1e30 }
	if slices.Contains(r.Problems, nil) {
		return "a problem is missing"
	}
	for _, w := range r.Workloads {
		if w == nil || w.Size < 0 {
			return "a workload is missing"
		}
		described := slices.IndexFunc(r.Problems, func(p *record.Problem) bool { return p.Name == w.Kind })
		if described < 0 {
			return "a workload is of no problem that the run describes"
		}
		w.Problem = r.Problems[described]
		for _, e := range w.Entries {
			if e == nil || len(e.Samples) != 0 && len(e.Samples) < r.Rounds {
				return "a contender does not have a sample for each round"
			}
			for _, s := range e.Samples {
				others := []float64{s.Cycles, s.CPUSeconds, s.Allocs, s.QuietCycles, s.QuietGHz, s.Ratio, e.Doubt}
				if !within(s.Seconds, 1e-12) || !within(slices.Min(others), 0) || !within(slices.Max(others), 0) {
					return "a sample is out of range"
				}
			}
		}
	}
	for _, d := range r.Depths {
		if slices.ContainsFunc(d.Nodes, func(nodes float64) bool { return !within(nodes, 1) }) {
			return "a depth has no nodes"
		}
	}
	for _, p := range r.Profiles {
		if !isWhole(p.Root) || p.Kind != record.CPU && p.Kind != record.Alloc {
			return "a profile is incomplete"
		}
	}
	return ""
}

func isWhole(f *record.Frame) bool {
	return f != nil && !slices.ContainsFunc(f.Children, func(child *record.Frame) bool { return !isWhole(child) })
}
