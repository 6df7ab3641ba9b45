package profile

import (
	"go/parser"
	"go/token"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestEveryStatementGetsACounterAndKeepsItsLine(t *testing.T) {
	const source = `package p // of a test

func F(c chan int) {
outer:
	for range 3 {
		switch {
		case true:
			fallthrough
		default:
			continue outer
		}
	}
	for i := 0; i < 9; i++ {
	}
	select {
	case <-c: go func() { return }()
	}
}

//go:nosplit
func G() { println() }
`
	text, lines, err := instrument("p.go", []byte(source), "TourbenchCount", 0)
	if err == nil {
		_, err = parser.ParseFile(token.NewFileSet(), "p.go", text, 0)
	}
	var numbers []int
	for _, line := range lines {
		number, _ := strconv.Atoi(strings.TrimPrefix(line.Place, "p.go:")) // 0 is no line, and fails below
		numbers = append(numbers, number)
	}
	slices.Sort(numbers)
	if want := []int{4, 6, 8, 10, 13, 13, 15, 16, 16}; err != nil || !slices.Equal(numbers, want) || strings.Count(text, "\n") != strings.Count(source, "\n") {
		t.Errorf("the lines %v, want %v: %v\n%s", numbers, want, err, text)
	}
}
