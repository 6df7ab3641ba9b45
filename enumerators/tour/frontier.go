package tour

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"strconv"

	"github.com/tourbench/tourbench/enumerators/internal/checkpoint"
	"github.com/tourbench/tourbench/enumerators/internal/cost"
	"github.com/tourbench/tourbench/enumerators/internal/graphsweep"
	"github.com/tourbench/tourbench/enumerators/internal/grid"
	"github.com/tourbench/tourbench/enumerators/internal/hashsweep"
	"github.com/tourbench/tourbench/enumerators/internal/sweep"
	"github.com/tourbench/tourbench/internal/memory"
)

// frontier is the tuned sweep: no keys, one array updated in place, threads and vector kernels;
// see enumerators/internal/sweep. It takes any board that is narrow enough for the memory. An
// update is one count carried past one cell in one pass. Its updates are worked out from the plan
// of the sweep, which fixes them; they are not counted as it runs.
//
// It alone also takes the wider questions of its Kind.
type frontier struct{ grid.Kind }

const (
	frontierName = "frontier"
	sweepBoards  = "any, as memory allows"
	maxCutWidth  = min(sweep.MaxWidth, hashsweep.MaxWidth)
)

// For returns the strategy for a wider question. With AnyStart it ignores the board's ends, and a path counts once in each direction.
func (frontier) For(k grid.Kind) Strategy { return frontier{k} }

// job is the name by which shards and checkpoints tell the kinds apart.
func (s frontier) job() string {
	name := frontierName
	if s.Partial {
		name += "-self-avoiding"
	}
	if s.AnyStart {
		name += "-any-start"
	}
	return name
}

func (s frontier) Info() Info {
	return Info{
		Name: s.job(), Idea: "count row by row, in a dense array", Improves: "frontier-map", Tree: Frontier,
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

// gridOf returns the board with the strategy's kind.
func (s frontier) gridOf(b Board) (grid.Grid, error) {
	if s.AnyStart {
		b.Closed = true // for which any free cell will do as the start
	}
	g, err := b.grid()
	g.Kind, g.Closed = s.Kind, b.Closed && !s.AnyStart
	return g, err
}

// followsCorridors is for the one kind that frontier-map, which has that job otherwise, does not know.
func (s frontier) followsCorridors(g grid.Grid) bool {
	return s.AnyStart && !s.Partial && corridorCost(g) < denseCost(g)
}

func (s frontier) accept(b Board) (grid.Grid, error) {
	g, err := s.gridOf(b)
	if err == nil && tooWide(g) != "" && !s.followsCorridors(g) {
		err = s.refuse(b, 0, tooWide(g))
	}
	return g, err
}

// refuse names another strategy only for tours, since those of this package know nothing else.
func (s frontier) refuse(b Board, limit uint64, reason string) error {
	if s.Kind != (grid.Kind{}) {
		return &UnsupportedError{Strategy: frontierName, Board: b, Reason: reason}
	}
	return refuse(frontierName, b, limit, reason)
}

// Cost is that of cost.Estimator.
func (s frontier) Cost(b Board, _ cost.Cost) cost.Cost {
	g, err := s.gridOf(b)
	if err != nil {
		return cost.Unknown
	}
	isMostlyHoles := g.Free() == 0 || !isOpen(g) && cutWidth(g) > hashedRows
	if s.Partial && (isMostlyHoles || tooWide(g) != "") { // such a board is better taken as a graph
		return cost.Never
	}
	return denseCost(g)
}

func (s frontier) Count(ctx context.Context, b Board, o Options) (Result, error) {
	g, err := s.accept(b)
	if err = cmp.Or(err, s.Info().CheckParams(o.Params)); err != nil {
		return Result{}, err
	}
	var result Result
	switch {
	case s.AnyStart && g.Free() <= 1:
		result.Tours = new(big.Int)
	case s.followsCorridors(g) && (!o.Confirm || tooWide(g) != ""):
		result, err = s.sweepCorridors(ctx, b, g, o)
	default:
		result, err = s.sweepRows(ctx, b, g, o)
	}
	if isShortage(err) {
		err = s.refuse(b, o.Memory, err.Error()+shortageAdvice)
	}
	if err != nil {
		return Result{}, err
	}
	if s.AnyStart {
		result.Tours.Lsh(result.Tours, 1)
	}
	if singlesCount := s.AnyStart && (s.Partial || g.Free() == 1); singlesCount {
		result.Tours.Add(result.Tours, big.NewInt(int64(g.Free())))
	}
	return result, nil
}

func (s frontier) sweepCorridors(ctx context.Context, b Board, g grid.Grid, o Options) (Result, error) {
	if o.Confirm {
		return Result{}, s.refuse(b, o.Memory, tooWide(g))
	}
	store, err := o.openCheckpoint(s.job(), b, share{1, 1})
	if err != nil {
		return Result{}, err
	}
	defer store.Close()
	job := graphsweep.Job{Threads: o.threads(), Memory: o.Memory, Store: store, Progress: o.Progress}
	return findCorridors(context.WithoutCancel(ctx), g, hashedRows).count(ctx, job)
}

// sweepRows counts with the fewest states, unless the checkpoint was begun on another course.
func (s frontier) sweepRows(ctx context.Context, b Board, g grid.Grid, o Options) (Result, error) {
	bestName := s.job()
	switch course := sweep.CourseOf(g); {
	case course == sweep.Corner:
		bestName += "-corner"
	case course == sweep.Border && !g.Partial: // self-avoiding paths never had another
		bestName += "-border"
	}
	store, err := o.openCheckpoint(bestName, b, share{1, 1})
	isOlder := errors.Is(err, ErrOtherCheckpoint)
	if isOlder {
		store, err = o.openCheckpoint(s.job(), b, share{1, 1})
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
	g, err := s.accept(b)
	if err = cmp.Or(err, s.Info().CheckParams(o.Params)); err != nil {
		return err
	}
	store, err := o.openCheckpoint(s.job(), b, share{into.K, into.N})
	if err != nil {
		return err
	}
	defer store.Close()
	job := o.sweepJob(store, share{into.K, into.N})
	// Shards merge only if their bounds are the same. Those depend on the course, so each kind keeps the one that it first had.
	job.FirstFormat = !g.Partial || sweep.CourseOf(g) != sweep.Border
	out, err := sweep.Count(ctx, g, job)
	if err != nil {
		return explainShortage(b, err)
	}
	into.Low, into.High, into.Confirm = out.Bounds.Low.String(), out.Bounds.High.String(), o.Confirm
	into.Work, into.Idle = out.Updates, len(out.Residues) == 0 && into.K > 1
	for _, residue := range out.Residues {
		into.Residues = append(into.Residues, strconv.FormatUint(residue, 10))
	}
	return nil
}
