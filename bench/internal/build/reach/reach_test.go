package reach

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tourbench/tourbench/bench/internal/build"
	"github.com/tourbench/tourbench/bench/internal/sampler"
)

var module = map[string]string{
	"go.mod":    "module example.com/lib.v2\n\ngo 1.26.0\n",
	"README.md": "About.\n",
	"logo.md":   "A logo.\n",
	"lib.go": `package lib

import (
	_ "embed"
	"fmt"

	"example.com/lib.v2/inner"
)

//go:embed logo.md
var logo string

var table = [...]int{1, 2, 3}
var scale = start()

//go:noinline
func start() int { return 7 }

func Lookup(i int) int { return table[i%3] * scale }

func Rare(i int) int {
	if i == 1<<30 {
		return slow()
	}
	return inner.Twice(i)
}

//go:noinline
func slow() int { return 11 }

type Point struct{ x int }

func (p *Point) Move() { p.x += 13 }

type Name struct{ text string }

func (n Name) String() string { return n.text + "!" }

func Print(value any) string { return fmt.Sprint(value) }

type Box[T any] struct{ v []T }

//go:noinline
func (b *Box[T]) Get() T { return b.v[17] }

//go:noinline
func (b *Box[T]) Put(v T) { b.v = append(b.v, v) }

func List() []string { return []string{"a", "b", logo} }
`,
	"inner/inner.go": "package inner\n\nfunc Twice(i int) int { return 2 * i }\n",
	"lib_test.go": `package lib

import "testing"

var sink any

func BenchmarkLookup(b *testing.B) { b.N = Lookup(b.N) }
func BenchmarkRare(b *testing.B)   { b.Run("sub", func(b *testing.B) { b.N = Rare(b.N) }) }
func BenchmarkPrint(b *testing.B)  { b.N = len(Print(Name{"n"})) }
func BenchmarkList(b *testing.B)   { sink = List() }

func BenchmarkGet(b *testing.B) { b.N = new(Box[int]).Get() }
func BenchmarkPut(b *testing.B) { new(Box[int]).Put(b.N) }

func TestMain(m *testing.M) {
	prepare()
	m.Run()
}

//go:noinline
func prepare() { print(19) }

var point *Point

var hook = func() {}

func init() { hook() }

func BenchmarkMove(b *testing.B) {
	point = new(Point)
	point.Move()
}

var unusedHere = []func(int) int{Rare}
`,
}

func writeModule(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		name = filepath.Join(dir, name)
		if os.MkdirAll(filepath.Dir(name), 0o777) != nil || os.WriteFile(name, []byte(text), 0o666) != nil {
			t.Fatal("cannot write ", name)
		}
	}
	return dir
}

func TestWhatAnEditReaches(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs the compiler")
	}
	scratch, err := build.NewScratch(t.Context(), "testing")
	if err != nil {
		t.Fatal(err)
	}
	defer scratch.Remove()
	testsIn := func(dir string) *build.Tests {
		return scratch.Tests(build.Target{Dir: dir}, build.Package{ImportPath: "example.com/lib.v2", Dir: dir})
	}
	const all = "Get List Lookup Move Print Put Rare"
	before := writeModule(t, module)
	for name, edit := range map[string]struct{ file, from, to, want string }{
		"a document":            {"README.md", "About", "All about", ""},
		"a licence":             {"COPYING", "", "Free.", ""},
		"a comment":             {"lib.go", "func Lookup", "// Lookup looks\n// up.\nfunc Lookup", ""},
		"an unused literal":     {"lib.go", "func Lookup", "func Other() []int { return []int{4, 5, 6, 7, 8, 9} }\nfunc Lookup", ""},
		"an uncalled method":    {"lib.go", "type Name", "func (p *Point) Back() { p.x-- }\ntype Name", ""},
		"data":                  {"lib.go", "1, 2, 3", "1, 2, 4", "Lookup"},
		"a string in data":      {"lib.go", `"a", "b"`, `"a", "c"`, "List"},
		"a rare path":           {"lib.go", "return 11", "return 12", "Rare"},
		"an inlined dependency": {"inner/inner.go", "2 * i", "3 * i", "Rare"},
		"the size of a type":    {"lib.go", "x int }", "x, y int }", "Move"},
		"a method behind any":   {"lib.go", `"!"`, `"?"`, "Print"},
		"a new assertion":       {"lib.go", "func Print", "func (n Name) Error() string { return `` }\nfunc Print", "Print"},
		"the benchmark itself":  {"lib_test.go", "Lookup(b.N)", "Lookup(b.N + 1)", "Lookup"},
		"a generic method":      {"lib.go", "v[17]", "v[18]", "Get"},
		"what TestMain calls":   {"lib_test.go", "print(19)", "print(20)", all},
		"what init calls":       {"lib.go", "return 7", "return 8", all},
		"a new init":            {"inner/inner.go", "func Twice", "func init() { println() }\nfunc Twice", all},
		"an embedded file":      {"logo.md", "A logo", "A Logo", all},
		"a data file":           {"testdata/input.md", "", "more", all},
		"assembly":              {"inner/fast.s", "", "// none yet\n", all},
		"the defaults of Go":    {"go.mod", "go 1.26.0", "go 1.26.0\n\ngodebug asynctimerchan=1", all},
	} {
		files := maps.Clone(module)
		files[edit.file] = strings.Replace(files[edit.file], edit.from, edit.to, 1)
		after := writeModule(t, files)
		r := Between(before, after).Into(t.Context(), [2]*build.Tests{testsIn(before), testsIn(after)})
		var got []string
		for benchmark := range strings.FieldsSeq(all) {
			if expected, _ := r.Reaches(benchmark + "/sub"); expected != sampler.Unchanged {
				got = append(got, benchmark)
			}
		}
		if strings.Join(got, " ") != edit.want || strings.Contains(r.doubt, "not known") {
			t.Errorf("%s reaches %v, want %s (%s)", name, got, edit.want, r.doubt)
		}
	}
}
