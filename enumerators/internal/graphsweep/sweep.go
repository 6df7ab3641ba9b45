package graphsweep

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/cpu"

	"github.com/tourbench/tourbench/enumerators/internal/checkpoint"
	"github.com/tourbench/tourbench/internal/memory"
)

// A Job says how to run a sweep. The zero Job is one thread with all the memory there is.
type Job struct {
	Threads  int
	Memory   uint64
	Store    *checkpoint.Store
	Progress func(done float64)
}

// A sweeper is a sweep between two steps.
type sweeper struct {
	Job
	problem Problem
	order   Order
	steps   []step
	pool    *pool
	tables  []table // one a thread

	next    int
	layer   *layer
	total   *big.Int
	updates uint64
	keep    bool // the chunks of a layer that has been passed stay
}

func newSweeper(p Problem, order Order, job Job) (*sweeper, error) {
	const leastChunk = 512
	s := &sweeper{Job: job, problem: p, order: order, steps: plan(p, order), total: new(big.Int)}
	countBits := 0
	for _, st := range s.steps {
		countBits += bits.Len(uint(st.mostSuccessors()))
	}
	s.pool = &pool{account: &memory.Account{Limit: job.Memory}, chunkWords: max(leastChunk, countBits/64+4)}
	s.tables = slices.Repeat([]table{{account: s.pool.account}}, min(max(1, job.Threads), mostBuckets))
	s.layer = s.newLayer(1, 1)
	d := newDealer(s.layer, s.pool)
	err := d.deal(0, state{low: present}, []uint64{1})
	s.layer.gather(d)
	return s, err
}

func (st *step) mostSuccessors() int { return 1 + len(st.ahead)*(len(st.ahead)+1)/2 }

func (s *sweeper) newLayer(states, limbs int) *layer {
	return &layer{words: s.steps[0].words, limbs: limbs, buckets: make([][][]uint64, bucketsFor(states))}
}

func (s *sweeper) release() {
	s.pool.release()
	for i := range s.tables {
		s.tables[i].release()
	}
}

// Count returns the number of paths or cycles, and the updates. The problem must not be hopeless,
// and the order no wider than MaxWidth.
func Count(ctx context.Context, p Problem, order Order, job Job) (count *big.Int, updates uint64, err error) {
	if order, err = storedOrder(job.Store, p, order); err != nil {
		return nil, 0, err
	}
	s, err := newSweeper(p, order, job)
	defer s.release()
	if err = cmp.Or(err, s.restore(ctx)); err != nil {
		return nil, 0, err
	}
	for !s.isDone() {
		if err := s.advance(ctx); err != nil {
			return nil, 0, err
		}
		if s.isDone() || s.Store.Due(8*uint64(s.layer.states)*uint64(s.layer.stride())) {
			s.save(ctx)
		}
	}
	return s.total, s.updates, nil
}

func (s *sweeper) isDone() bool { return s.next == len(s.order.Vertices) }

// advance takes the next step.
func (s *sweeper) advance(ctx context.Context) error {
	limbs := s.layer.limbs
	if s.layer.heavy {
		limbs++
	}
	after := s.newLayer(s.layer.states, limbs)
	const worthAThread = 4 // buckets
	workers := make([]worker, max(1, min(len(s.tables), len(s.layer.buckets)/worthAThread)))
	var taken atomic.Int64
	var helpers sync.WaitGroup
	for i := range slices.Backward(workers) {
		workers[i] = worker{sweeper: s, table: s.tables[i], dealer: newDealer(after, s.pool), reports: i == 0}
		if i > 0 {
			helpers.Go(func() { workers[i].work(ctx, &taken) })
		}
	}
	workers[0].work(ctx, &taken)
	helpers.Wait()
	var err error
	var dealers []*dealer
	for i := range workers {
		w := &workers[i]
		s.tables[i], dealers, err = w.table, append(dealers, w.dealer), cmp.Or(err, w.err)
		s.total.Add(s.total, &w.tours)
	}
	if err != nil {
		return fmt.Errorf("at vertex %d of %d %w", s.next+1, len(s.order.Vertices), err)
	}
	after.gather(dealers...)
	s.updates += uint64(s.layer.states)
	s.layer = after
	s.next++
	return nil
}

// A worker is one thread during one step.
type worker struct {
	*sweeper
	table   table
	dealer  *dealer
	reports bool
	tours   big.Int
	err     error
	_       cpu.CacheLinePad
}

func (w *worker) work(ctx context.Context, taken *atomic.Int64) {
	buckets := w.layer.buckets
	for bucket := int(taken.Add(1)) - 1; bucket < len(buckets); bucket = int(taken.Add(1)) - 1 {
		w.err = w.expand(ctx, buckets[bucket])
		if w.err == nil {
			w.err = w.dealOut()
		}
		if w.err != nil {
			taken.Store(int64(len(buckets))) // which stops the others
			return
		}
		if w.reports && w.Progress != nil && bucket%16 == 0 {
			w.Progress((float64(w.next) + float64(bucket)/float64(len(buckets))) / float64(len(w.order.Vertices)))
		}
	}
}

// expand adds the successors of a bucket's states to the table.
func (w *worker) expand(ctx context.Context, chunks [][]uint64) error {
	st, l, words := &w.steps[w.next], w.layer, 0
	for _, chunk := range chunks {
		words += len(chunk)
	}
	if err := w.table.prepare(words/l.stride()*3/2, w.dealer.limbs); err != nil {
		return err
	}
	next := make([]state, 0, 32)
	for _, chunk := range chunks {
		for stride := l.stride(); len(chunk) > 0; chunk = chunk[stride:] {
			next = st.successors(l.stateOf(chunk), next[:0])
			if !w.table.hasRoom(len(next)) {
				if err := w.table.reserve(len(next)); err != nil {
					return err
				}
			}
			w.table.add(next, chunk[l.words:stride])
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	if !w.keep {
		w.pool.give(chunks)
	}
	return nil
}

// dealOut empties the table into the next layer.
func (w *worker) dealOut() error {
	st, following, t := &w.steps[w.next], &w.steps[w.next+1], &w.table
	for rest := t.entries; len(rest) > 0; rest = rest[t.stride:] {
		s, count := state{rest[0], rest[1]}, rest[2:t.stride]
		touched, open := st.touched(s), st.open(s)
		switch {
		case s.low&finished != 0:
			if st.isTour(s) {
				w.tours.Add(&w.tours, bigCount(count))
			}
		case !st.isStarved(s, touched, open):
			if err := w.dealer.deal(following.bucket(touched, open, len(w.dealer.buckets)), s, count); err != nil {
				return err
			}
		}
	}
	return nil
}
