package reach

import (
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
	"github.com/tourbench/tourbench/bench/internal/record"
)

// Edits finds the benchmark functions that were added, removed or edited between two checkouts that have been listed.
func Edits(before, after *build.Checkout) (found []record.Mark) {
	packageIn := func(c *build.Checkout, folder string) build.Package {
		if p := c.In(folder); p != nil && p.Tests != nil {
			return p.Tests.Package
		}
		return build.Package{}
	}
	folders := slices.Sorted(slices.Values(slices.Concat(before.Folders(), after.Folders())))
	for _, folder := range slices.Compact(folders) {
		packages := [2]build.Package{packageIn(before, folder), packageIn(after, folder)}
		mark := func(side int, name string, kind record.MarkKind) {
			found = append(found, record.Mark{Package: packages[side].ImportPath, Name: strings.TrimPrefix(name, "Benchmark"), Kind: kind})
		}
		was, is := readTests(packages[record.Old]), readTests(packages[record.New])
		for _, name := range is.benchmarks() {
			switch {
			case was[name] == nil:
				mark(record.New, name, record.Added)
			case !slices.Equal(was.closure(name), is.closure(name)):
				mark(record.New, name, record.Edited)
			}
		}
		for _, name := range was.benchmarks() {
			if is[name] == nil {
				mark(record.Old, name, record.Removed)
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
