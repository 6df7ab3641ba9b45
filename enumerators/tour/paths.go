package tour

import (
	"context"
	"math/big"

	"github.com/tourbench/tourbench/enumerators/internal/checkpoint"
	"github.com/tourbench/tourbench/enumerators/internal/grid"
	"github.com/tourbench/tourbench/enumerators/internal/sweep"
)

// SelfAvoiding returns the dense sweep for paths and cycles that need not visit every cell. Closed, it counts all
// the cycles of a board, whatever its start. It answers another question than [Strategies] do, and so is not among them.
// It has shards.
func SelfAvoiding() Strategy { return selfAvoiding{} }

type selfAvoiding struct{}

// The name tells its shards and checkpoints from those of tours.
const selfAvoidingJob = "frontier-self-avoiding"

func (selfAvoiding) Info() Info {
	info := frontier{}.Info()
	info.Name, info.Idea = selfAvoidingJob, "the dense sweep, with cells that may stay empty"
	return info
}

func (s selfAvoiding) Supports(b Board) error {
	_, err := s.accept(b)
	return err
}

func (selfAvoiding) accept(b Board) (grid.Grid, error) {
	g, err := b.grid()
	if g.Partial = true; err == nil && tooWide(g) != "" {
		err = &UnsupportedError{Strategy: frontierName, Board: b, Reason: tooWide(g)}
	}
	return g, err
}

func (s selfAvoiding) begin(b Board, o Options, part share) (grid.Grid, *checkpoint.Store, error) {
	g, err := s.accept(b)
	if err == nil {
		err = s.Info().CheckParams(o.Params)
	}
	if err != nil {
		return g, nil, err
	}
	store, err := o.openCheckpoint(selfAvoidingJob, b, part)
	return g, store, err
}

func (s selfAvoiding) Count(ctx context.Context, b Board, o Options) (Result, error) {
	g, err := s.accept(b)
	if err == nil {
		err = s.Info().CheckParams(o.Params)
	}
	if err != nil {
		return Result{}, err
	}
	result, err := sweepOnBestCourse(ctx, selfAvoidingJob, b, g, o)
	return result, explainShortage(b, err)
}

func (s selfAvoiding) shard(ctx context.Context, b Board, o Options, into *Shard) error {
	g, store, err := s.begin(b, o, share{into.K, into.N})
	if err != nil {
		return err
	}
	defer store.Close()
	return explainShortage(b, sweepShard(ctx, g, o, store, into))
}

// CountSelfAvoidingAnyStart is [CountAnyStart] for the paths of [SelfAvoiding]. Each free cell is one of them.
func CountSelfAvoidingAnyStart(ctx context.Context, b Board, o Options) (Result, error) {
	b.Start, b.End = b.End, Cell{}
	if b.Start != (Cell{}) || b.Closed {
		return selfAvoiding{}.Count(ctx, b, o)
	}
	cycles := b
	cycles.Closed = true // for which any free cell will do as the start
	g, err := selfAvoiding{}.accept(cycles)
	if err != nil {
		return Result{}, err
	}
	g.Closed, g.AnyStart = false, true
	store, err := o.openCheckpoint(selfAvoidingJob+"-any-start", b, share{1, 1})
	if err != nil {
		return Result{}, err
	}
	defer store.Close()
	paths, err := sweepWhole(ctx, g, o, store)
	if err != nil {
		return Result{}, explainShortage(b, err)
	}
	tours := paths.Tours.Lsh(paths.Tours, 1)
	return Result{tours.Add(tours, big.NewInt(int64(g.Free()))), paths.Work}, nil
}

// PrefersDenseSweep reports whether [SelfAvoiding] suits a board. One that is mostly holes is better taken as a graph.
func PrefersDenseSweep(b Board) bool {
	g, err := b.grid()
	return err == nil && g.Free() > 0 && cutWidth(g) <= sweep.MaxWidth && (isOpen(g) || cutWidth(g) <= hashedRows)
}
