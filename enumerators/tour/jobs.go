package tour

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"sync"
	"time"

	"github.com/tourbench/tourbench/enumerators/internal/checkpoint"
	"github.com/tourbench/tourbench/enumerators/internal/grid"
	"github.com/tourbench/tourbench/enumerators/internal/tree"
)

// maxThreads is more than any machine can use on one count.
const maxThreads = 1024

func (o Options) threads() int { return min(max(1, o.Threads), maxThreads) }

// A share is shard K of N, counted from 1.
type share struct{ k, n int }

// openCheckpoint returns nil if the options ask for none.
func (o Options) openCheckpoint(strategy string, b Board, part share) (*checkpoint.Store, error) {
	if o.Checkpoint == "" {
		return nil, nil
	}
	return checkpoint.Open(o.Checkpoint, fmt.Sprintf("%s|%v|%d/%d", strategy, b, part.k, part.n), o.Notify)
}

// jobCount is the least number of subtrees that a search is cut into. It depends on the board
// alone, because shards and checkpoints number the subtrees.
func jobCount(g grid.Grid) int { return 1 << min(max((g.Free()-22)/3, 4), 16) }

const progressRecord = "progress"

// searchProgress is the stored form of a search under way.
type searchProgress struct {
	tally
	Done []byte `json:"done"` // a bit for each subtree of the shard, the lowest first
}

// A jobQueue hands the subtrees of a search to threads, and adds up what they find.
type jobQueue struct {
	paths  [][]int
	store  *checkpoint.Store
	report func(recursions uint64)

	mu      sync.Mutex
	next    int
	state   searchProgress
	running uint64 // recursions in the subtrees under way
}

// countShare counts one shard's subtrees, and returns how many it has.
func (s *search) countShare(ctx context.Context, b Board, o Options, part share) (tally, int, error) {
	g, err := s.accept(b)
	if err == nil {
		err = s.Info().CheckParams(o.Params)
	}
	if err != nil || g.Free() == 0 {
		return tally{}, 0, err
	}
	threads, err := s.threadsThatFit(g, o)
	if err != nil {
		return tally{}, 0, refuse(s.name, b, o.Memory, err.Error())
	}
	if threads < o.threads() && o.Notify != nil {
		o.Notify(fmt.Sprintf("the memory allows only %d of the %d threads", threads, o.threads()))
	}
	q := &jobQueue{paths: [][]int{{g.Start}}, report: s.reporter(ctx, g, o, part)}
	if q.store, err = o.openCheckpoint(s.name, b, part); err != nil {
		return tally{}, 0, err
	}
	defer q.store.Close()
	if threads > 1 || q.store != nil || part.n > 1 {
		all, above := tree.Divide(g, s.tree, jobCount(g))
		q.paths = nil
		for i := part.k - 1; i < len(all); i += min(part.n, len(all)) {
			q.paths = append(q.paths, all[i])
		}
		if part.k == 1 {
			q.state.Recursions = above
		}
	}
	if err := q.resume(); err != nil {
		return tally{}, 0, err
	}
	var helpers sync.WaitGroup
	for range min(threads, len(q.paths)) - 1 {
		helpers.Go(func() { q.work(ctx, s.start(g, o)) })
	}
	q.work(ctx, s.start(g, o))
	helpers.Wait()
	checkpoint.SaveJSON(q.store, progressRecord, q.state)
	return q.state.tally, len(q.paths), ctx.Err()
}

func (q *jobQueue) resume() error {
	size := (len(q.paths) + 7) / 8
	q.state.Done = make([]byte, size)
	found, err := checkpoint.LoadJSON(q.store, progressRecord, &q.state)
	switch {
	case err != nil:
		return err
	case len(q.state.Done) != size:
		return q.store.Damaged(progressRecord)
	case found:
		q.store.Resumed(fmt.Sprintf("%d recursions are done", q.state.Recursions))
	}
	return nil
}

func (q *jobQueue) take() (job int, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for q.next < len(q.paths) && q.state.Done[q.next/8]>>(q.next%8)&1 == 1 {
		q.next++
	}
	q.next++
	return q.next - 1, q.next <= len(q.paths)
}

func (q *jobQueue) work(ctx context.Context, count subtreeCounter) {
	var polled uint64
	poll := func(recursions uint64) bool {
		q.mu.Lock()
		defer q.mu.Unlock()
		q.running, polled = q.running+recursions-polled, recursions
		q.report(q.state.Recursions + q.running)
		return ctx.Err() == nil
	}
	for job, ok := q.take(); ok && ctx.Err() == nil; job, ok = q.take() {
		found := count(q.paths[job], poll)
		if ctx.Err() != nil {
			return // the tally may be cut short
		}
		q.mu.Lock()
		q.state.add(found)
		q.state.Done[job/8] |= 1 << (job % 8)
		q.running, polled = q.running-polled, 0
		q.report(q.state.Recursions + q.running)
		if q.store.Due(0) {
			checkpoint.SaveJSON(q.store, progressRecord, q.state)
		}
		q.mu.Unlock()
	}
}

// reporter turns recursions into a fraction done. It estimates the tree only once the search has proved long.
func (s *search) reporter(ctx context.Context, g grid.Grid, o Options, part share) func(recursions uint64) {
	if o.Progress == nil {
		return func(uint64) {}
	}
	began, total := time.Now(), 0.0
	return func(recursions uint64) {
		if time.Since(began) < time.Second {
			return
		}
		if total == 0 {
			_, total = tree.Levels(ctx, g, s.tree, estimateBeam(g), math.MaxFloat64/16)
		}
		o.Progress(min(0.99, float64(recursions)*float64(part.n)/total))
	}
}

// estimateBeam keeps an estimate to a fraction of a second.
func estimateBeam(g grid.Grid) int { return min(max(8_000_000/g.Free()/g.Free(), 4), 2000) }

func (s *search) shard(ctx context.Context, b Board, o Options, into *Shard) error {
	found, jobs, err := s.countShare(ctx, b, o, share{into.K, into.N})
	into.Paths, into.Work, into.Idle = new(big.Int).SetUint64(found.Tours).String(), found.Recursions, jobs == 0
	return err
}
