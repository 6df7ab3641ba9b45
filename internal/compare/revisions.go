package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/internal/gate"
	"github.com/tourbench/tourbench/internal/gobuild"
	"github.com/tourbench/tourbench/internal/process"
)

// sampleTime is short, so that the two halves of a pair meet the same machine.
const sampleTime = "20ms"

// A build is one side's test binaries.
type build struct {
	gobuild.Linker
	revision string
}

func (b *build) link(ctx context.Context, layouts int) error {
	if err := b.Link(ctx, layouts); err != nil {
		return fmt.Errorf("cannot build %s at %s: %w", b.Package, b.revision, err)
	}
	return nil
}

func revisions(ctx context.Context, names [2]string, o Options) (*Comparison, error) {
	if _, err := regexp.Compile(o.Bench); err != nil {
		return nil, fmt.Errorf("--bench: %w", err)
	}
	root, err := gobuild.ModuleRoot(ctx, fmt.Sprintf("%s and %s are not stored results, and comparing revisions", names[0], names[1]))
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "tourbench-compare-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	var sources [2]string
	for side, name := range names {
		if sources[side], err = checkOut(ctx, root, name, filepath.Join(scratch, fmt.Sprint("source", side))); err != nil {
			return nil, err
		}
	}
	var builds [2]*build
	var found [2]*results
	progress := o.Progress("building")
	for side, source := range sources {
		b := &build{revision: names[side], Linker: gobuild.Linker{
			Dir: source, Package: "./" + filepath.ToSlash(filepath.Clean(o.Package)), Test: true,
			Flags: []string{"-trimpath"}, Scratch: scratch, Name: fmt.Sprint("side", side),
		}}
		if err := b.link(ctx, 1); err != nil {
			return nil, err
		}
		builds[side] = b
		progress(float64(side+1) / 2)
		if found[side], err = b.run(ctx, 0, o.Bench, "1x"); err != nil {
			return nil, fmt.Errorf("at %s: %w", names[side], err)
		}
	}
	c, err := match(found[0], found[1], o.Threshold)
	if err != nil {
		return nil, err
	}
	return c, c.interleave(ctx, builds, o)
}

// checkOut copies a revision into dir, and returns its module's root. It goes through an index of
// its own, so the user's index and working tree are not touched.
func checkOut(ctx context.Context, root, revision, dir string) (string, error) {
	if revision == "." {
		return root, nil
	}
	git := func(in string, args ...string) (string, error) {
		output, err := process.Output(ctx, in, []string{"GIT_INDEX_FILE=" + dir + ".index"}, "git", args...)
		return strings.TrimSpace(output), err
	}
	within, err := git(root, "rev-parse", "--show-prefix")
	if err != nil {
		return "", fmt.Errorf("comparing revisions needs git and a repository: %w", err)
	}
	commit, err := git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if err != nil {
		return "", fmt.Errorf("%q is not a run folder, a benchmark file or a git revision", revision)
	}
	top := filepath.Join(root, strings.Repeat("../", strings.Count(within, "/")))
	if _, err := git(top, "read-tree", "--no-sparse-checkout", commit[strings.LastIndex(commit, "\n")+1:]); err != nil {
		return "", err
	}
	_, err = git(top, "checkout-index", "--all", "--prefix="+filepath.ToSlash(dir)+"/")
	return filepath.Join(dir, within), err
}

func (b *build) run(ctx context.Context, layout int, pattern, length string) (*results, error) {
	if _, err := os.Stat(b.Binaries[layout]); err != nil {
		return nil, errors.New("the package has no tests")
	}
	output, err := process.Output(ctx, filepath.Join(b.Dir, b.Package), nil, b.Binaries[layout], "-test.run=^$", "-test.bench="+pattern, "-test.benchtime="+length)
	r := fromBenchmarks(output)
	switch {
	case slices.ContainsFunc(r.series, func(s *series) bool { return s.failure != "" }):
	case err != nil && ctx.Err() == nil: // a crash names no benchmark
		r.get("", "(the benchmark binary)", "").failure = err.Error()
	case len(r.series) == 0:
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("no benchmark matches %q", pattern))
	}
	return r, nil
}

// interleave replaces the single samples of the rows with paired ones.
func (c *Comparison) interleave(ctx context.Context, builds [2]*build, o Options) error {
	var duels []*gate.Duel
	var rows []*Row
	for i := range c.Rows {
		row := &c.Rows[i]
		if row.Fault != "" {
			continue
		}
		// On one processor go test adds no suffix, and what was taken for one is part of the name.
		pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(row.New.name), "/", "$/^") + "(" + row.New.procs + ")?$"
		rows, duels = append(rows, row), append(duels, &gate.Duel{Measure: func(ctx context.Context, side, layout int) (float64, error) {
			r, err := builds[side].run(ctx, layout, "^Benchmark"+pattern[1:], sampleTime)
			if err != nil {
				return 0, err
			}
			s := cmp.Or(r.find(row.New, r), r.series[0])
			if s.failure != "" || s.answer != [2]*series{row.Old, row.New}[side].answer {
				return 0, errors.New(cmp.Or(s.failure, "its count varies"))
			}
			return s.seconds[0], nil
		}})
	}
	link := func(ctx context.Context, side, layouts int) error { return builds[side].link(ctx, layouts) }
	m := gate.Match{Duels: duels, Link: link, Threshold: o.Threshold, Budget: o.Budget, Progress: o.Progress("comparing")}
	if err := m.Decide(ctx); err != nil {
		return err
	}
	for i, d := range duels {
		if rows[i].Old.seconds, rows[i].New.seconds, rows[i].Ratio = d.Samples[0], d.Samples[1], d.Ratio; d.Err != nil {
			rows[i].Fault = "FAILED: " + d.Err.Error()
		}
	}
	return nil
}
