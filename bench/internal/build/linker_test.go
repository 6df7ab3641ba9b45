package build

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestALinkerVariesTheLayoutButNotTheSource(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs the compiler")
	}
	for _, isTest := range []bool{false, true} {
		scratch, err := NewScratch(t.Context(), "testing")
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(scratch.Remove)
		l := Linker{Scratch: scratch, Target: Target{Dir: t.TempDir(), Package: "."}}
		if isTest {
			l.Tested = &Package{Dir: l.Target.Dir}
		}
		write := func(name, text string) {
			name = filepath.Join(l.Target.Dir, name)
			if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		const inner = "package inner\n\n//go:noinline\nfunc N() int { return 1 }\n"
		write("go.mod", "module subject\n")
		write("main.go", "package main\n\nimport \"subject/inner\"\n\nfunc main() { println(inner.N()) }\n")
		write("main_test.go", "package main\n")
		write("inner/inner.go", inner)
		if err := l.Link(t.Context(), 2); err != nil {
			t.Fatal(err)
		}
		first, _ := os.ReadFile(l.Binary(0))
		second, _ := os.ReadFile(l.Binary(1))
		twin := Linker{Scratch: scratch, Target: l.Target, Tested: l.Tested}
		if err := twin.Link(t.Context(), 1); err != nil {
			t.Fatal(err)
		}
		if again, _ := os.ReadFile(twin.Binary(0)); !bytes.Equal(first, again) {
			t.Error("two linkers of the same code gave it different layouts")
		}
		if bytes.Equal(first, second) {
			t.Error("two layouts gave the same binary")
		}
	}
}
