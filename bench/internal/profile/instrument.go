package profile

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"slices"
	"strings"
)

const counterPackage = "tourbenchTesting"

// instrument puts a counter before each statement of a file, and keeps every line where it is.
// The counters are numbered from first, and it returns the line of each.
func instrument(name string, source []byte, call string, first int) (string, []Site, error) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, name, source, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return "", nil, err
	}
	sourceLines := strings.Split(string(source), "\n")
	var lines []Site
	insertions := map[int]string{}
	for _, declaration := range file.Decls {
		count := func(at, statement token.Pos) {
			number := files.PositionFor(statement, false).Line
			insertions[files.PositionFor(at, false).Offset] = fmt.Sprintf("%s.%s(%d);", counterPackage, call, first+len(lines))
			text := strings.Join(strings.Fields(sourceLines[number-1]), " ")
			lines = append(lines, Site{nameOf(declaration), fmt.Sprintf("%s:%d", name, number), text})
		}
		if !hasLimitedStack(declaration) {
			eachStatement(declaration, count)
		}
	}
	if len(lines) == 0 {
		return string(source), nil, nil
	}
	insertions[files.PositionFor(file.Name.End(), false).Offset] = "; import " + counterPackage + ` "testing"`

	var text strings.Builder
	copied := 0
	for _, offset := range slices.Sorted(maps.Keys(insertions)) {
		text.Write(source[copied:offset])
		text.WriteString(insertions[offset])
		copied = offset
	}
	text.Write(source[copied:])
	return text.String(), lines, nil
}

// eachStatement also counts the turns of a loop with an empty body.
func eachStatement(root ast.Node, count func(at, statement token.Pos)) {
	ast.Inspect(root, func(node ast.Node) bool {
		var list []ast.Stmt
		var body *ast.BlockStmt
		switch n := node.(type) {
		case *ast.BlockStmt:
			list = n.List
		case *ast.CaseClause:
			list = n.Body
		case *ast.CommClause:
			list = n.Body
		case *ast.ForStmt:
			body = n.Body
		case *ast.RangeStmt:
			body = n.Body
		}
		if body != nil && len(body.List) == 0 {
			count(body.Rbrace, node.Pos())
		}
		for _, statement := range list {
			switch statement.(type) {
			case *ast.CaseClause, *ast.CommClause, *ast.EmptyStmt:
			default:
				count(statement.Pos(), statement.Pos())
			}
		}
		return true
	})
}

func nameOf(declaration ast.Decl) string {
	if function, ok := declaration.(*ast.FuncDecl); ok {
		return function.Name.Name
	}
	return ""
}

func hasLimitedStack(declaration ast.Decl) bool {
	function, ok := declaration.(*ast.FuncDecl)
	return ok && function.Doc != nil && slices.ContainsFunc(function.Doc.List, func(c *ast.Comment) bool { return c.Text == "//go:nosplit" })
}
