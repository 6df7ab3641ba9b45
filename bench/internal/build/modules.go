package build

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/internal/lazy"
)

// isPassedOver is true of a folder that the go command never looks into.
func isPassedOver(name string) bool {
	return name == "testdata" || name == "vendor" || strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_")
}

func isModule(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "go.mod"))
	return err == nil
}

// modulesUnder lists the modules below a folder that have benchmarks.
func modulesUnder(root string) (modules []string, err error) {
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != root && (isPassedOver(entry.Name()) || entry.Name() == "node_modules"):
			return fs.SkipDir
		case !strings.HasSuffix(path, "_test.go") || !declaresBenchmark(path):
			return nil
		}
		if module := moduleOf(filepath.Dir(path), root); module != root && !slices.Contains(modules, module) {
			modules = append(modules, module)
		}
		return nil
	})
	return modules, err
}

// moduleOf returns the nearest module at or above a folder, or else the limit.
func moduleOf(dir, limit string) string {
	for dir != limit && dir != filepath.Dir(dir) && !isModule(dir) {
		dir = filepath.Dir(dir)
	}
	return dir
}

var benchmarkDeclaration = lazy.Regexp(`(?m)^func\s+Benchmark`)

// declaresBenchmark is true in doubt, so that the build says what is wrong with the file.
func declaresBenchmark(file string) bool {
	source, err := os.ReadFile(file)
	return err != nil || benchmarkDeclaration().Match(source)
}

// HasBenchmarks reports whether the package declares any.
func (p Package) HasBenchmarks() bool {
	return slices.ContainsFunc(slices.Concat(p.TestGoFiles, p.XTestGoFiles), func(name string) bool {
		return declaresBenchmark(filepath.Join(p.Dir, name))
	})
}

// inModules returns a target for each module that a target's pattern covers. The go command would stop at the edge of the first.
func (s *Scratch) inModules(ctx context.Context, t Target) (targets []Target, err error) {
	folder, isTree := strings.CutSuffix(t.Package, "/...")
	if !strings.HasPrefix(folder, ".") { // an import path
		return []Target{t}, nil
	}
	dir := filepath.Join(t.Dir, folder)
	entries, err := os.ReadDir(dir)
	holdsGo := slices.ContainsFunc(entries, func(e os.DirEntry) bool { return filepath.Ext(e.Name()) == ".go" })
	if err != nil || !isTree && !holdsGo {
		return nil, nil //nolint:nilerr // a revision may be from before the package
	}
	patterns := map[string]string{}
	var modules []string
	if own := moduleOf(dir, t.Dir); isModule(own) {
		relative, _ := within(own, dir) // it is above dir
		modules, patterns[own] = append(modules, own), "./"+filepath.ToSlash(relative)+strings.TrimPrefix(t.Package, folder)
	}
	if isTree {
		below, err := modulesUnder(dir)
		if err != nil {
			return nil, err
		}
		for _, module := range below {
			modules, patterns[module] = append(modules, module), "./..."
		}
	}
	for _, module := range modules {
		own := t
		own.Dir, own.Package = module, patterns[module]
		if module != t.Dir && !s.isInWorkspace(ctx, own) {
			own.Env = append(slices.Clone(own.Env), "GOWORK=off")
		}
		targets = append(targets, own)
	}
	return targets, nil
}

func (s *Scratch) isInWorkspace(ctx context.Context, t Target) bool {
	listed, err := s.Go(ctx, t.Dir, t.Env, "list", "-m", "-f={{.Dir}}")
	return err == nil && slices.Contains(strings.Split(listed, "\n"), t.Dir)
}

var headerExtensions = strings.Fields(".h .hh .hpp .inc .c .cc .cpp")

// withHeaders makes the C and assembly headers under a folder part of the build cache's key. The go command sees only
// those in a package's own folder, and would reuse code that was compiled from other ones.
func withHeaders(t Target, root string) (Target, error) {
	sum, found := sha256.New(), false
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules"):
			return fs.SkipDir
		case !entry.Type().IsRegular() || !slices.Contains(headerExtensions, filepath.Ext(path)):
			return nil
		}
		text, err := os.ReadFile(path)
		sum.Write(text)
		found = true
		return err
	})
	if !found || err != nil {
		return t, err
	}
	define := fmt.Sprintf("TOURBENCH_HEADERS_%.8x", sum.Sum(nil))
	own, _ := valueOf(append(os.Environ(), t.Env...), "CGO_CPPFLAGS")
	t.Env = append(slices.Clone(t.Env), "CGO_CPPFLAGS="+own+" -D"+define)
	t.Flags = append([]string{"-asmflags=./...=-D=" + define}, t.Flags...)
	return t, nil
}
