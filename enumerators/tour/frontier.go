package tour

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/tourbench/tourbench/enumerators/internal/grid"
	"github.com/tourbench/tourbench/enumerators/internal/hashsweep"
	"github.com/tourbench/tourbench/enumerators/internal/sweep"
	"github.com/tourbench/tourbench/internal/memory"
)

// frontier is the tuned sweep: no keys, one array updated in place, threads and vector kernels;
// see internal/sweep. One pass in floating point bounds the count, and passes modulo primes fix
// it. It takes any board that is narrow enough for the memory. An update is one count carried
// past one cell in one pass.
type frontier struct{}

const (
	sweepBoards = "any, as memory allows"
	maxCutWidth = min(sweep.MaxWidth, hashsweep.MaxWidth)
)

func (frontier) Info() Info {
	return Info{
		Name: "frontier", Idea: "a frontier sweep over dense ranked states, in place", Tree: Frontier,
		Boards: sweepBoards, Threads: true, Note: withoutVectors("portable Go"),
	}
}

func (s frontier) Supports(b Board) error {
	_, err := acceptSweep(s, b)
	return err
}

// tooWide returns the reason why no sweep can hold the cut of g, if there is one.
func tooWide(g grid.Grid) string {
	if !g.Balanced() || cutWidth(g) <= maxCutWidth {
		return ""
	}
	return fmt.Sprintf("a shorter side above %d would need petabytes of memory; choose a narrower board", maxCutWidth)
}

func acceptSweep(s Strategy, b Board) (grid.Grid, error) {
	g, err := b.grid()
	if err == nil && tooWide(g) != "" {
		err = refuse(s.Info().Name, b, tooWide(g))
	}
	return g, err
}

func (s frontier) Count(ctx context.Context, b Board, o Options) (Result, error) {
	out, err := s.sweep(ctx, b, o, share{1, 1})
	if err != nil {
		return Result{}, err
	}
	tours, err := sweep.Reconstruct(out.Bounds, out.Residues)
	if err == nil && o.Confirm && o.Notify != nil && len(out.Moduli) > 0 {
		o.Notify(fmt.Sprintf("confirmed with the spare modulus %d, after %d passes in all", out.Moduli[len(out.Moduli)-1], 1+len(out.Moduli)))
	}
	return Result{tours, out.Updates}, err
}

func (s frontier) sweep(ctx context.Context, b Board, o Options, part share) (sweep.Outcome, error) {
	g, err := acceptSweep(s, b)
	if err == nil {
		err = s.Info().CheckParams(o.Params)
	}
	if err != nil {
		return sweep.Outcome{}, err
	}
	store, err := o.openCheckpoint(s.Info().Name, b, part)
	if err != nil {
		return sweep.Outcome{}, err
	}
	defer store.Close()
	out, err := sweep.Count(ctx, g, sweep.Job{
		Threads: o.threads(), Memory: o.Memory, Spare: o.Confirm, Shard: part.k - 1, Shards: part.n, Store: store, Progress: o.Progress,
	})
	return out, s.explain(b, err)
}

// explain turns a shortage of memory into a refusal.
func (s frontier) explain(b Board, err error) error {
	if short, ok := errors.AsType[*memory.ShortError](err); ok {
		return refuse(s.Info().Name, b, short.Error()+"; allow more, or choose a narrower board")
	}
	return err
}

func (s frontier) shard(ctx context.Context, b Board, o Options, into *Shard) error {
	out, err := s.sweep(ctx, b, o, share{into.K, into.N})
	if err != nil {
		return err
	}
	into.Low, into.High, into.Confirm = out.Bounds.Low.String(), out.Bounds.High.String(), o.Confirm
	into.Work, into.Idle = out.Updates, len(out.Residues) == 0 && into.K > 1
	for _, residue := range out.Residues {
		into.Residues = append(into.Residues, strconv.FormatUint(residue, 10))
	}
	return nil
}
