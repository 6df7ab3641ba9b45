package reach

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tourbench/tourbench/bench/internal/build"
)

func TestAnEditCountsForTheBenchmarksThatUseIt(t *testing.T) {
	const tests = `package lib

type fixture struct{}

func (fixture) String() string { return "one" }
func (z *Int) helper() string  { return "two" }

func BenchmarkFixture(b *testing.B) { Print(fixture{}) }
func BenchmarkHelper(b *testing.B)  { new(Int).helper() }
func BenchmarkPlain(b *testing.B)   { new(Int).Add() }
`
	read := func(text string) testSource {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "lib_test.go"), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		return readTests(build.Package{Dir: dir, TestGoFiles: []string{"lib_test.go"}})
	}
	for word, want := range map[string]string{"one": "BenchmarkFixture", "two": "BenchmarkHelper"} {
		was, is := read(tests), read(strings.Replace(tests, word, "three", 1))
		edited := slices.DeleteFunc(is.benchmarks(), func(name string) bool { return slices.Equal(was.closure(name), is.closure(name)) })
		if !slices.Equal(edited, []string{want}) {
			t.Errorf("an edit of %q counts for %v, want %s", word, edited, want)
		}
	}
}
