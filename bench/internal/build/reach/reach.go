package reach

import (
	"bytes"
	"context"
	"fmt"
	"go/token"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/tourbench/tourbench/bench/internal/build"
	"github.com/tourbench/tourbench/bench/internal/sampler"
)

// A Change is the difference between two checkouts.
type Change struct {
	tops  [2]string
	Files []string // from the top
	// IsMentioned reports whether the tests have the name of a file in them, if it is set.
	IsMentioned func(name string) bool
}

// Between compares the files under two folders.
func Between(before, after string) *Change {
	tops := [2]string{before, after}
	return &Change{tops: tops, Files: changedFiles(tops, "")}
}

// A Reach is what a change can do to the benchmarks of one package.
type Reach struct {
	change   *Change
	doubt    string // why everything must be timed
	programs [2]program
	roots    []string // the packages that can hold benchmarks

	interfaceMethods map[string]bool
}

// Doubt is a Reach under which everything is timed.
func Doubt(reason string) *Reach { return &Reach{change: new(Change), doubt: reason} }

// Into finds the reach of the change into a package's tests.
func (c *Change) Into(ctx context.Context, tests [2]*build.Tests) *Reach {
	r := &Reach{change: c}
	if err := r.find(ctx, tests); err != nil {
		r.doubt = "what the change reaches is not known: " + err.Error()
	}
	return r
}

func (r *Reach) find(ctx context.Context, tests [2]*build.Tests) error {
	if at := slices.IndexFunc(r.change.Files, isData); at >= 0 {
		r.doubt = r.change.Files[at] + " changed, and may be read"
		return nil
	}
	var builds [2]inputs
	err := bothSides(func(side int) (err error) {
		builds[side], err = describe(ctx, tests[side])
		return err
	})
	if err != nil {
		return err
	}
	if r.doubt = firstDifference(builds[0].opaque, builds[1].opaque); r.doubt != "" {
		return nil
	}
	if r.doubt = r.change.outsideBuild(builds); r.doubt != "" {
		return nil
	}
	r.interfaceMethods = builds[1].interfaceMethods
	for _, name := range standardMethods {
		r.interfaceMethods[name] = true
	}
	if firstDifference(builds[0].source, builds[1].source) == "" {
		return nil
	}
	err = bothSides(func(side int) error {
		var listing bytes.Buffer
		if err := tests[side].Assembly(ctx, builds[side].local, &listing); err != nil {
			return err
		}
		symbols, err := readListing(&listing)
		r.programs[side] = symbols
		return err
	})
	if err != nil {
		return err
	}
	own := symbolPrefix(tests[1].Package.ImportPath)
	r.roots = []string{own, own + "_test", "main"}
	r.doubt = r.changeAtStart(slices.Concat(builds[0].local, builds[1].local))
	return nil
}

// outsideBuild names a changed file that is not built into the tests, and that they may still use: by its name, or as a program.
func (c *Change) outsideBuild(builds [2]inputs) (doubt string) {
	for _, name := range c.Files {
		isBuiltIn := builds[0].files[filepath.Join(c.tops[0], name)] || builds[1].files[filepath.Join(c.tops[1], name)]
		switch {
		case isBuiltIn:
		case c.IsMentioned != nil && c.IsMentioned(path.Base(name)):
			return name + " changed, and the tests name it"
		case builds[1].runsPrograms && path.Ext(name) == ".go" && !isTestFile(path.Base(name)):
			return name + " changed, and may be part of a program that the tests run"
		}
	}
	return ""
}

// IsOnlyInTests reports whether nothing changed but test files.
func (c *Change) IsOnlyInTests() bool {
	isOutsideTests := func(name string) bool { return !isTestFile(path.Base(name)) && !paperwork().MatchString(name) }
	return len(c.Files) > 0 && !slices.ContainsFunc(c.Files, isOutsideTests)
}

func bothSides(do func(side int) error) error {
	var both errgroup.Group
	for side := range 2 {
		both.Go(func() error { return do(side) })
	}
	return both.Wait()
}

// changeAtStart looks at what runs before any benchmark.
func (r *Reach) changeAtStart(local []string) string {
	var starts []string
	for _, path := range local {
		starts = append(starts, symbolPrefix(path)+"..inittask")
	}
	for _, root := range r.roots {
		starts = append(starts, root+"..inittask", root+".TestMain")
	}
	for _, start := range starts {
		if function, changed := r.firstChange(start); changed {
			return fmt.Sprintf("%s changed, which runs at the start", shortName(strings.Replace(function, "..inittask", ".init", 1)))
		}
	}
	return ""
}

// Watching runs the benchmarks of one side. If they open a file that has changed, everything is timed.
func (r *Reach) Watching(side int, run func()) {
	if r.doubt != "" || len(r.change.Files) == 0 {
		run()
		return
	}
	names := map[string]string{}
	for _, name := range r.change.Files {
		names[filepath.Join(r.change.tops[side], name)] = name
	}
	opened, err := watch(slices.Collect(maps.Keys(names)), run)
	switch {
	case opened != "":
		r.doubt = names[opened] + " changed, and is read"
	case err != nil:
		r.doubt = "the files that changed cannot be watched: " + err.Error()
	}
}

// Reaches says whether the change can touch a benchmark, and why or why not.
func (r *Reach) Reaches(benchmark string) (expected sampler.Expectation, reason string) {
	switch {
	case r.doubt != "":
		return sampler.Unknown, r.doubt
	case r.roots == nil:
		return sampler.Unchanged, "no file of the build changed"
	}
	top, _, _ := strings.Cut(benchmark, "/")
	for _, root := range r.roots {
		name := root + ".Benchmark" + top
		if r.programs[0][name] == nil && r.programs[1][name] == nil {
			continue
		}
		if function, changed := r.firstChange(name); changed {
			return sampler.Changed, shortName(function) + " changed"
		}
		return sampler.Unchanged, "no machine code within reach changed"
	}
	return sampler.Unknown, "its function was not found"
}

// ReachesAny reports whether any benchmark needs timing.
func (r *Reach) ReachesAny() bool {
	return r.doubt != "" || slices.ContainsFunc(r.functions(), func(name string) bool {
		expected, _ := r.Reaches(name)
		return expected != sampler.Unchanged
	})
}

// functions lists the benchmark functions of either side, less the word Benchmark.
func (r *Reach) functions() []string {
	var names []string
	for _, p := range r.programs {
		for symbol := range p {
			for _, root := range r.roots {
				if name, ok := strings.CutPrefix(symbol, root+".Benchmark"); ok && token.IsIdentifier("_"+name) {
					names = append(names, name)
				}
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// symbolPrefix is how the names of a package's symbols start: with the dots of its last element escaped.
func symbolPrefix(path string) string {
	last := strings.LastIndex(path, "/") + 1
	return path[:last] + strings.ReplaceAll(path[last:], ".", "%2e")
}

func shortName(symbol string) string {
	plain, _, _ := strings.Cut(symbol, "[")
	return plain[strings.LastIndex(plain, "/")+1:]
}
