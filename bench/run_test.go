package bench_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math/big"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tourbench/tourbench/bench"
	"github.com/tourbench/tourbench/bench/internal/store"
	"github.com/tourbench/tourbench/enumerators/tour"
)

// A guest is frontier under another name, with something done to its results on one board.
type guest struct {
	tour.Strategy
	name   string
	meddle func(ctx context.Context, r *tour.Result) error
}

var unpublished = tour.Board{Rows: 4, Cols: 7, Start: tour.Cell{Row: 1, Col: 3}}

func (g guest) Info() tour.Info { return tour.Info{Name: g.name} }

func (g guest) Count(ctx context.Context, b tour.Board, o tour.Options) (tour.Result, error) {
	r, err := g.Strategy.Count(ctx, b, o)
	if b.String() == unpublished.String() {
		err = g.meddle(ctx, &r)
	}
	return r, err
}

func config(t *testing.T, guests ...guest) bench.Config {
	cfg := bench.Config{
		Suite: "quick", Boards: []tour.Board{{Rows: 4, Cols: 4}, unpublished}, Strategies: []string{"pruned", "bytegrid"},
		Rounds: 3, Dir: filepath.Join(t.TempDir(), "run"),
	}
	for _, g := range guests {
		g.Strategy = tour.Named("frontier")
		cfg.Counters = append(cfg.Counters, g)
	}
	return cfg
}

func TestFaultyContendersGetAnErrorAndTheRunGoesOn(t *testing.T) {
	var calls atomic.Int64
	cfg := config(t,
		guest{name: "wrong-later", meddle: func(_ context.Context, r *tour.Result) error {
			if calls.Add(1) == 3 {
				r.Tours = new(big.Int).Add(r.Tours, big.NewInt(1))
			}
			return nil
		}},
		guest{name: "panics", meddle: func(context.Context, *tour.Result) error { panic("oops") }},
		guest{name: "hangs", meddle: func(ctx context.Context, _ *tour.Result) error { <-ctx.Done(); return ctx.Err() }},
	)
	cfg.Timeout = 2 * time.Second
	if _, err := bench.Run(t.Context(), cfg); err != nil {
		t.Fatal(err)
	}
	results, err := bench.Open(cfg.Dir)
	var table strings.Builder
	if err != nil || results.WriteTable(&table) != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"wrong-later: on 4x7-start-1.3: wrong answer", "panic: oops", "hangs: on 4x7-start-1.3: timed out"} {
		if !strings.Contains(fmt.Sprint(results.Err()), want) {
			t.Errorf("the failures lack %q: %v", want, results.Err())
		}
	}
	_, wrongWasTimed := results.Speedup("4x4", "wrong-later", "bytegrid")
	_, rightWasTimed := results.Speedup("4x7-start-1.3", "pruned", "bytegrid")
	if wrongWasTimed || !rightWasTimed || !strings.Contains(table.String(), "cross-checked by") {
		t.Errorf("the table is:\n%s", &table)
	}
	if _, err := bench.Run(t.Context(), cfg); err == nil || !strings.Contains(err.Error(), "never overwritten") {
		t.Errorf("a second run in the folder gave %v", err)
	}
}

func TestInterruptedRunKeepsItsRounds(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	cfg := config(t)
	cfg.Rounds = 1000
	go func() {
		defer interrupt()
		for ctx.Err() == nil {
			if run, err := store.Load(cfg.Dir); err == nil && run.Rounds >= 2 {
				return
			}
			time.Sleep(50 * time.Millisecond)
		}
	}()
	results, err := bench.Run(ctx, cfg)
	if !errors.Is(err, context.Canceled) || results == nil {
		t.Fatal(err)
	}
	run, err := store.Load(cfg.Dir)
	page, _ := os.ReadFile(filepath.Join(cfg.Dir, "report.html"))
	if err != nil || !run.Partial || run.Rounds < 2 || !strings.Contains(string(page), "This run is partial") {
		t.Errorf("%+v, %v", run, err)
	}
}

func ExampleRun() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	results, err := bench.Run(context.Background(), bench.Config{
		Suite:      "quick",
		Boards:     []tour.Board{{Rows: 5, Cols: 5}},
		Strategies: []string{"bytegrid", "pruned"},
		Dir:        dir,
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	_, timed := results.Speedup("5x5", "pruned", "bytegrid")
	fmt.Println(results.Err(), timed)
	// Output: <nil> true
}
