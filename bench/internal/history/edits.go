package history

import (
	"context"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/build"
	"github.com/tourbench/tourbench/bench/internal/gate"
	"github.com/tourbench/tourbench/bench/internal/record"
)

type marks []Mark

// has reports whether a benchmark, or a parent of it, has a mark.
func (all marks) has(id record.ID, kind MarkKind) bool {
	return slices.ContainsFunc(all, func(m Mark) bool { return m.Kind == kind && m.covers(id.Package, id.Name) })
}

func (m Mark) covers(pkg, name string) bool {
	return m.Package == pkg && strings.HasPrefix(name+"/", m.Name+"/")
}

// markEdits finds the benchmark functions that were added, removed or edited between two builds.
func markEdits(ctx context.Context, old, build *gate.Build) (found marks) {
	before, after := old.Packages(ctx), build.Packages(ctx)
	folders := slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after)))
	slices.Sort(folders)
	for _, folder := range slices.Compact(folders) {
		was, is := readTests(before[folder]), readTests(after[folder])
		for _, name := range is.benchmarks() {
			switch short := strings.TrimPrefix(name, "Benchmark"); {
			case was[name] == nil:
				found = append(found, Mark{after[folder].ImportPath, short, Added})
			case !slices.Equal(was.closure(name), is.closure(name)):
				found = append(found, Mark{after[folder].ImportPath, short, Edited})
			}
		}
		for _, name := range was.benchmarks() {
			if is[name] == nil {
				found = append(found, Mark{before[folder].ImportPath, strings.TrimPrefix(name, "Benchmark"), Removed})
			}
		}
	}
	return found
}

// testSource is the tokens of each declaration in a package's test files, by name. A type's include its methods.
// A method that the tests add to a type of the package goes by its own name, since nearly every benchmark names such a type.
type testSource map[string][]string

func readTests(p build.Package) testSource {
	source := testSource{}
	var methods []method
	for _, name := range slices.Concat(p.TestGoFiles, p.XTestGoFiles) {
		// What cannot be read or parsed does not build either, and that is reported.
		text, _ := os.ReadFile(filepath.Join(p.Dir, name))
		files := token.NewFileSet()
		file, err := parser.ParseFile(files, name, text, parser.SkipObjectResolution)
		if err != nil {
			continue
		}
		add := func(name string, node ast.Node) {
			from, to := files.PositionFor(node.Pos(), false).Offset, files.PositionFor(node.End(), false).Offset
			if function, ok := node.(*ast.FuncDecl); ok && function.Recv != nil {
				methods = append(methods, method{ownerOf(function), name, tokens(text[from:to])})
				return
			}
			source[name] = append(source[name], tokens(text[from:to])...)
		}
		for _, declaration := range file.Decls {
			eachName(declaration, add)
		}
	}
	for _, m := range methods {
		name := m.name
		if source[m.owner] != nil {
			name = m.owner
		}
		source[name] = append(source[name], m.tokens...)
	}
	return source
}

type method struct {
	owner, name string
	tokens      []string
}

func eachName(declaration ast.Decl, visit func(name string, node ast.Node)) {
	ast.Inspect(declaration, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.FuncDecl:
			visit(n.Name.Name, n)
		case *ast.TypeSpec:
			visit(n.Name.Name, n)
		case *ast.ValueSpec:
			for _, name := range n.Names {
				visit(name.Name, n)
			}
		default:
			return true
		}
		return false
	})
}

// ownerOf is the name of a method's type.
func ownerOf(function *ast.FuncDecl) string {
	for _, receiver := range function.Recv.List {
		for node := range ast.Preorder(receiver.Type) {
			if name, ok := node.(*ast.Ident); ok {
				return name.Name
			}
		}
	}
	return ""
}

// tokens leaves out comments and layout.
func tokens(text []byte) (all []string) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, 0)
	for {
		switch _, kind, literal := s.Scan(); {
		case kind == token.EOF:
			return all
		case kind.IsLiteral():
			all = append(all, literal)
		case kind != token.SEMICOLON && kind != token.COMMA:
			all = append(all, kind.String())
		}
	}
}

func (s testSource) benchmarks() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s)), func(name string) bool { return !strings.HasPrefix(name, "Benchmark") })
}

// closure is the tokens of a declaration, and of all that it names in the test files.
func (s testSource) closure(name string) []string {
	all, seen := slices.Clone(s[name]), map[string]bool{name: true, "_": true}
	for i := 0; i < len(all); i++ {
		if word := all[i]; !seen[word] {
			seen[word] = true
			all = append(all, s[word]...)
		}
	}
	return all
}
