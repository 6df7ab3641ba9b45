package cli_test

import (
	"context"
	"io"
	"os"
	"runtime"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tourbench/tourbench/bench"
	"github.com/tourbench/tourbench/bench/cli"
	"github.com/tourbench/tourbench/internal/testenv"
)

// TestMain puts this binary on the PATH as programs that each state a problem.
func TestMain(m *testing.M) {
	empty, twice := sums(), sums()
	empty.Cases, twice.Variants = nil, append(twice.Variants, twice.Variants[0])
	testscript.Main(m, map[string]func(){
		"sums":   func() { cli.Main(sums()) },
		"faulty": func() { cli.Main(sums(faults()...)) },
		"split":  func() { cli.Main(split()) },
		"empty":  func() { cli.Main(empty) },
		"twice":  func() { cli.Main(twice) },
	})
}

func TestScripts(t *testing.T) {
	testenv.Tool(t, "sums")
	testscript.Run(t, testscript.Params{Dir: "testdata"})
}

type variant = bench.Variant[int, int]

func add(_ context.Context, n int, _ bench.Options) (sum int, work uint64, _ error) {
	for i := range n {
		sum += i % 7
	}
	return sum, uint64(n), nil
}

const large = 7_000_000

func sums(others ...variant) bench.Problem[int, int] {
	return bench.Problem[int, int]{
		Name: "sums", Unit: "addition",
		Cases:    []bench.Case[int, int]{{Name: "small", Input: 7, Want: new(21)}, {Name: "large", Input: large, Size: 1}},
		Variants: append([]variant{{Name: "plain", Solve: add}, {Name: "again", Solve: add}}, others...),
		Args:     func(n int) map[string]string { return map[string]string{"n": strconv.Itoa(n)} },
	}
}

// after is right, but does something else first.
func after(name string, fault func()) variant {
	return variant{Name: name, Solve: func(ctx context.Context, n int, o bench.Options) (int, uint64, error) {
		fault()
		return add(ctx, n, o)
	}}
}

func offByOne(ctx context.Context, n int, o bench.Options) (int, uint64, error) {
	sum, work, err := add(ctx, n, o)
	return sum + n/large, work, err
}

func faults() []variant {
	remembered := map[int]int{}
	spin := func() {
		for time.Now().Year() > 0 {
			runtime.Gosched()
		}
	}
	return []variant{
		after("hangs", func() { time.Sleep(time.Hour) }),
		after("exits", func() { os.Exit(0) }),
		after("spins", sync.OnceFunc(func() { go spin() })),
		after("panics", func() {
			go panic("oops")
			time.Sleep(time.Hour)
		}),
		{Name: "wrong", Solve: offByOne},
		{Name: "errs", Solve: func(context.Context, int, bench.Options) (int, uint64, error) { return 0, 0, io.ErrNoProgress }},
		{Name: "remembers", Solve: func(ctx context.Context, n int, o bench.Options) (int, uint64, error) {
			if remembered[n] == 0 {
				remembered[n], _, _ = add(ctx, n, o)
			}
			return remembered[n], uint64(n), nil
		}},
	}
}

// split has two variants that differ on the case with no known answer.
func split() bench.Problem[int, int] {
	p := sums()
	p.Variants[1].Solve = offByOne
	return p
}
