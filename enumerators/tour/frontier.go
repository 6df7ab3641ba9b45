package tour

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/tourbench/tourbench/enumerators/internal/checkpoint"
	"github.com/tourbench/tourbench/enumerators/internal/grid"
	"github.com/tourbench/tourbench/enumerators/internal/hashsweep"
	"github.com/tourbench/tourbench/enumerators/internal/sweep"
	"github.com/tourbench/tourbench/internal/memory"
)

// frontier is the tuned sweep: no keys, one array updated in place, threads and vector kernels;
// see enumerators/internal/sweep. It takes any board that is narrow enough for the memory. An
// update is one count carried past one cell in one pass. Its updates are worked out from the plan
// of the sweep, which fixes them; they are not counted as it runs.
type frontier struct{}

const (
	frontierName = "frontier"
	sweepBoards  = "any, as memory allows"
	maxCutWidth  = min(sweep.MaxWidth, hashsweep.MaxWidth)
)

func (frontier) Info() Info {
	return Info{
		Name: frontierName, Idea: "count row by row, in a dense array", Improves: "frontier-map", Tree: Frontier,
		Boards: sweepBoards, Threads: true, Note: withoutVectors("portable Go"),
	}
}

func (s frontier) Supports(b Board) error {
	_, err := s.accept(b)
	return err
}

// tooWide returns the reason why no sweep by rows can hold the cut of g, if there is one.
func tooWide(g grid.Grid) string {
	if !g.Balanced() || cutWidth(g) <= maxCutWidth {
		return ""
	}
	return fmt.Sprintf("a cut more than %d cells wide would need petabytes of memory", maxCutWidth)
}

func (frontier) accept(b Board) (grid.Grid, error) {
	g, err := b.grid()
	if err == nil && tooWide(g) != "" {
		err = refuse(frontierName, b, 0, tooWide(g))
	}
	return g, err
}

// begin checks a count, and opens its checkpoint.
func (s frontier) begin(b Board, o Options, part share) (grid.Grid, *checkpoint.Store, error) {
	g, err := s.accept(b)
	if err == nil {
		err = s.Info().CheckParams(o.Params)
	}
	if err != nil {
		return g, nil, err
	}
	store, err := o.openCheckpoint(frontierName, b, part)
	return g, store, err
}

func (s frontier) Count(ctx context.Context, b Board, o Options) (Result, error) {
	g, err := s.accept(b)
	if err == nil {
		err = s.Info().CheckParams(o.Params)
	}
	if err != nil {
		return Result{}, err
	}
	result, err := sweepOnBestCourse(ctx, frontierName, b, g, o)
	if isShortage(err) {
		err = refuse(frontierName, b, o.Memory, err.Error()+shortageAdvice)
	}
	return result, err
}

// sweepOnBestCourse counts with the fewest states, unless the checkpoint was begun on another course.
func sweepOnBestCourse(ctx context.Context, name string, b Board, g grid.Grid, o Options) (Result, error) {
	bestName := name
	switch course := sweep.CourseOf(g); {
	case course == sweep.Corner:
		bestName += "-corner"
	case course == sweep.Border && !g.Partial: // self-avoiding paths never had another
		bestName += "-border"
	}
	store, err := o.openCheckpoint(bestName, b, share{1, 1})
	isOlder := errors.Is(err, ErrOtherCheckpoint)
	if isOlder {
		store, err = o.openCheckpoint(name, b, share{1, 1})
	}
	if err != nil {
		return Result{}, err
	}
	defer store.Close()
	job := o.sweepJob(store, share{1, 1})
	job.FirstFormat = isOlder
	return sweepAs(ctx, g, o, job)
}

func (o Options) sweepJob(store *checkpoint.Store, part share) sweep.Job {
	return sweep.Job{
		Threads: o.threads(), Memory: o.Memory, Spare: o.Confirm, Shard: part.k - 1, Shards: part.n, Store: store, Progress: o.Progress,
	}
}

func sweepWhole(ctx context.Context, g grid.Grid, o Options, store *checkpoint.Store) (Result, error) {
	return sweepAs(ctx, g, o, o.sweepJob(store, share{1, 1}))
}

func sweepAs(ctx context.Context, g grid.Grid, o Options, job sweep.Job) (Result, error) {
	out, err := sweep.Count(ctx, g, job)
	if err != nil {
		return Result{}, err
	}
	tours, err := sweep.Reconstruct(out.Bounds, out.Residues)
	isConfirmed := err == nil && o.Confirm && len(out.Moduli) > 0
	if isConfirmed && o.Notify != nil {
		spare := out.Moduli[len(out.Moduli)-1]
		o.Notify(fmt.Sprintf("confirmed with the spare modulus %d, after %d passes in all", spare, 1+len(out.Moduli)))
	}
	return Result{tours, out.Updates}, err
}

const shortageAdvice = "; allow more, or choose a narrower board"

func isShortage(err error) bool {
	_, short := errors.AsType[*memory.ShortError](err)
	return short
}

// explainShortage turns a shortage of memory into a refusal that recommends no other strategy.
func explainShortage(b Board, err error) error {
	if isShortage(err) {
		return &UnsupportedError{Strategy: frontierName, Board: b, Reason: err.Error() + shortageAdvice}
	}
	return err
}

func (s frontier) shard(ctx context.Context, b Board, o Options, into *Shard) error {
	part := share{into.K, into.N}
	g, store, err := s.begin(b, o, part)
	if err != nil {
		return err
	}
	defer store.Close()
	return explainShortage(b, sweepShard(ctx, g, o, store, into))
}

func sweepShard(ctx context.Context, g grid.Grid, o Options, store *checkpoint.Store, into *Shard) error {
	job := o.sweepJob(store, share{into.K, into.N})
	// Shards merge only if their bounds are the same. Those depend on the course, so each kind keeps the one that it first had.
	job.FirstFormat = !g.Partial || sweep.CourseOf(g) != sweep.Border
	out, err := sweep.Count(ctx, g, job)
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
