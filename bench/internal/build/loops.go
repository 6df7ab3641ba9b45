package build

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A loop over b.N is given a slow path, as b.Loop has, in which the agent can end a slice:
//
//	for i := 0; i < b.N; i++ {                                    as written
//	for i := 0; i < b.TourbenchStop || b.TourbenchMore(i); i++ {    as built
//
// The fast path costs what it did: a load and a comparison.

// sliceLoops returns an overlay with the loops of a package's files rewritten.
func (s *Scratch) sliceLoops(p Package) (Overlay, error) {
	overlay := Overlay{}
	for _, name := range slices.Concat(p.GoFiles, p.TestGoFiles, p.XTestGoFiles) {
		file := filepath.Join(p.Dir, name)
		source, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		if rewritten := withSlicedLoops(string(source)); rewritten != string(source) {
			if err := s.Replace(overlay, file, rewritten); err != nil {
				return nil, err
			}
		}
	}
	return overlay, nil
}

// A replacement is new text for a span of a file.
type replacement struct {
	from, to token.Pos
	text     string
}

// withSlicedLoops keeps every line where it is. It leaves a file that does not parse to the compiler.
func withSlicedLoops(source string) string {
	if !strings.Contains(source, "testing.B") {
		return source
	}
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", source, parser.SkipObjectResolution)
	if err != nil {
		return source
	}
	// Without its imports the file has errors, but each name still leads to its declaration.
	names := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	_, _ = (&types.Config{Error: func(error) {}}).Check("", files, []*ast.File{file}, names)

	var replacements []replacement
	ast.PreorderStack(file, nil, func(node ast.Node, above []ast.Node) bool {
		replacements = append(replacements, sliceLoop(node, func(limit ast.Expr) string { return benchmarkOf(limit, above, names) })...)
		return true
	})
	slices.SortFunc(replacements, func(a, b replacement) int { return int(b.from - a.from) })
	offset := files.File(file.Pos()).Offset
	for _, r := range replacements {
		lineEnds := strings.Repeat("\n", strings.Count(source[offset(r.from):offset(r.to)], "\n"))
		source = source[:offset(r.from)] + lineEnds + r.text + source[offset(r.to):]
	}
	return source
}

// benchmarkOf returns the b of b.N, if that is a *testing.B parameter of the innermost function. A loop in any other
// may run on a goroutine of its own.
func benchmarkOf(limit ast.Expr, above []ast.Node, names *types.Info) string {
	selector, isSelector := limit.(*ast.SelectorExpr)
	if !isSelector || selector.Sel.Name != "N" {
		return ""
	}
	b, isName := selector.X.(*ast.Ident)
	if !isName || names.Uses[b] == nil {
		return ""
	}
	var innermost *ast.FuncType
	for _, node := range above {
		switch function := node.(type) {
		case *ast.FuncDecl:
			innermost = function.Type
		case *ast.FuncLit:
			innermost = function.Type
		}
	}
	declared := names.Uses[b].Pos()
	for _, parameter := range innermost.Params.List {
		if parameter.Pos() <= declared && declared < parameter.End() && types.ExprString(parameter.Type) == "*testing.B" {
			return b.Name
		}
	}
	return ""
}

func sliceLoop(node ast.Node, benchmarkOf func(limit ast.Expr) string) []replacement {
	const condition = "%[1]s < %[2]s.TourbenchStop || %[2]s.TourbenchMore(%[1]s)"
	switch loop := node.(type) {
	case *ast.ForStmt:
		test, isComparison := loop.Cond.(*ast.BinaryExpr)
		if !isComparison || test.Op != token.LSS || benchmarkOf(test.Y) == "" {
			return nil
		}
		if counter, isName := test.X.(*ast.Ident); isName {
			return []replacement{{test.Pos(), test.End(), fmt.Sprintf(condition, counter.Name, benchmarkOf(test.Y))}}
		}
	case *ast.RangeStmt:
		if benchmarkOf(loop.X) == "" {
			return nil
		}
		// The body may change its own variable, which does not move a range on.
		head := "for tourbenchCall := 0; " + fmt.Sprintf(condition, "tourbenchCall", benchmarkOf(loop.X)) + "; tourbenchCall++ { "
		if loop.Key != nil {
			head += fmt.Sprintf("%s %s tourbenchCall; ", types.ExprString(loop.Key), loop.Tok)
		}
		return []replacement{{loop.For, loop.Body.Lbrace, head}, {loop.Body.Rbrace, loop.Body.Rbrace, "}"}}
	}
	return nil
}
