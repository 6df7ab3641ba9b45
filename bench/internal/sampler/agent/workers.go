package agent

import "sync"

// BatchesInASlice is the number that each worker of RunParallel gets. At a slice's end a worker idles for half of one.
const BatchesInASlice = 64

// Workers shares out the calls of RunParallel. A slice ends when all its calls are made, so the workers pause together.
// One that holds no calls is not waited for, since it may be waiting for another.
type Workers struct {
	calls, batch int
	// next is Slicer.Next.
	next func(done int) (stop int)

	mu                  sync.Mutex
	nextSlice           sync.Cond
	claimed, done, stop int
}

// Share is called as so many workers are about to start. It returns nil if the order has no slices.
// The worker that ends a slice calls afterSlice, while the others wait.
func (s *Slicer) Share(calls, workers int, afterSlice func()) *Workers {
	s.result.Workers = workers
	if s.order.Step == 0 {
		return nil
	}
	return newWorkers(calls, max(1, s.order.Step/(BatchesInASlice*workers)), func(done int) int {
		defer afterSlice()
		return s.Next(done, calls)
	})
}

func newWorkers(calls, batch int, next func(done int) (stop int)) *Workers {
	w := &Workers{calls: calls, batch: batch, next: next, stop: next(0)}
	w.nextSlice.L = &w.mu
	return w
}

// Claim takes back a worker's last batch as done, and returns its next. That is 0 when no calls are left.
func (w *Workers) Claim(last int) (batch int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.finish(last)
	for w.claimed == w.stop && w.stop < w.calls {
		w.nextSlice.Wait()
	}
	batch = min(w.batch, w.stop-w.claimed)
	w.claimed += batch
	return batch
}

// Leave takes back the last batch of a worker that ends, which a failure can make it do early.
func (w *Workers) Leave(last int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.finish(last)
}

func (w *Workers) finish(batch int) {
	w.done += batch
	if batch > 0 && w.done == w.stop {
		w.stop = w.next(w.done)
		w.nextSlice.Broadcast()
	}
}
