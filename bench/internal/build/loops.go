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
// The fast path costs what it did: a load and a comparison. An inner loop that moves the same counter on is sliced too:
//
//	if i >= b.N {                                       as written
//	if !(i < b.TourbenchStop || b.TourbenchMore(i)) {    as built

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
		replacements = append(replacements, scope{above, names}.slice(node)...)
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

// A scope is where a statement stands in its file.
type scope struct {
	above []ast.Node
	names *types.Info
}

// benchmarkOf returns the b of b.N, if that is a *testing.B parameter of the innermost function. A loop in any other
// may run on a goroutine of its own.
func (s scope) benchmarkOf(limit ast.Expr) string {
	selector, isSelector := limit.(*ast.SelectorExpr)
	if !isSelector || selector.Sel.Name != "N" {
		return ""
	}
	b, isName := selector.X.(*ast.Ident)
	if !isName || s.names.Uses[b] == nil {
		return ""
	}
	var innermost *ast.FuncType
	for _, node := range s.above {
		switch function := node.(type) {
		case *ast.FuncDecl:
			innermost = function.Type
		case *ast.FuncLit:
			innermost = function.Type
		}
	}
	declared := s.names.Uses[b].Pos()
	for _, parameter := range innermost.Params.List {
		if parameter.Pos() <= declared && declared < parameter.End() && types.ExprString(parameter.Type) == "*testing.B" {
			return b.Name
		}
	}
	return ""
}

const slicedCondition = "%[1]s < %[2]s.TourbenchStop || %[2]s.TourbenchMore(%[1]s)"

func (s scope) slice(node ast.Node) []replacement {
	switch statement := node.(type) {
	case *ast.ForStmt:
		if counter, b := s.counterIn(statement.Cond, token.LSS); counter != nil {
			return []replacement{{statement.Cond.Pos(), statement.Cond.End(), fmt.Sprintf(slicedCondition, counter.Name, b)}}
		}
	case *ast.IfStmt:
		if counter, b := s.counterIn(statement.Cond, token.GEQ); counter != nil && s.countsCalls(counter) {
			return []replacement{{statement.Cond.Pos(), statement.Cond.End(), "!(" + fmt.Sprintf(slicedCondition, counter.Name, b) + ")"}}
		}
	case *ast.RangeStmt:
		if b := s.benchmarkOf(statement.X); b != "" {
			return sliceRange(statement, b)
		}
	}
	return nil
}

// counterIn returns the i and the b of a condition that compares i with b.N. The first is nil for any other.
func (s scope) counterIn(condition ast.Expr, operator token.Token) (counter *ast.Ident, b string) {
	test, isComparison := condition.(*ast.BinaryExpr)
	if !isComparison || test.Op != operator || s.benchmarkOf(test.Y) == "" {
		return nil, ""
	}
	counter, _ = test.X.(*ast.Ident)
	return counter, s.benchmarkOf(test.Y)
}

// countsCalls reports whether a variable is the counter of a loop over b.N that lies round it.
func (s scope) countsCalls(variable *ast.Ident) bool {
	return slices.ContainsFunc(s.above, func(node ast.Node) bool {
		loop, isLoop := node.(*ast.ForStmt)
		if !isLoop {
			return false
		}
		counter, _ := s.counterIn(loop.Cond, token.LSS)
		return counter != nil && s.names.Uses[counter] == s.names.Uses[variable]
	})
}

// sliceRange adds a counter, since the body may change its own variable, which does not move a range on.
func sliceRange(loop *ast.RangeStmt, b string) []replacement {
	head := "for tourbenchCall := 0; " + fmt.Sprintf(slicedCondition, "tourbenchCall", b) + "; tourbenchCall++ { "
	if loop.Key != nil {
		head += fmt.Sprintf("%s %s tourbenchCall; ", types.ExprString(loop.Key), loop.Tok)
	}
	return []replacement{{loop.For, loop.Body.Lbrace, head}, {loop.Body.Rbrace, loop.Body.Rbrace, "}"}}
}
