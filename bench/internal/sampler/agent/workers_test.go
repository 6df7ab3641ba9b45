package agent

import (
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

const calls, step, batch = 1000, 300, 7

// work makes the calls on some workers, and returns those that had been made at the end of each slice.
func work(workers int, body func(worker int, w *Workers, made *atomic.Int64)) (madeAtCuts []int) {
	var made atomic.Int64
	w := newWorkers(calls, batch, func(done int) int {
		madeAtCuts = append(madeAtCuts, int(made.Load()))
		return min(done+step, calls)
	})
	var all sync.WaitGroup
	for worker := range workers {
		all.Go(func() { body(worker, w, &made) })
	}
	all.Wait()
	return madeAtCuts
}

func makeCalls(worker int, w *Workers, made *atomic.Int64) {
	for claimed := w.Claim(0); claimed > 0; claimed = w.Claim(claimed) {
		time.Sleep(time.Duration(1+worker) * time.Millisecond)
		made.Add(int64(claimed))
	}
}

func TestWorkersPauseTogether(t *testing.T) {
	var lock chan struct{}
	for name, body := range map[string]func(int, *Workers, *atomic.Int64){
		"all at once": makeCalls,
		"one waits for another's whole loop": func(worker int, w *Workers, made *atomic.Int64) {
			lock <- struct{}{}
			makeCalls(worker, w, made)
			<-lock
		},
		"one leaves early": func(worker int, w *Workers, made *atomic.Int64) {
			if worker > 0 {
				makeCalls(worker, w, made)
				return
			}
			claimed := w.Claim(0)
			made.Add(int64(claimed))
			w.Leave(claimed)
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			lock = make(chan struct{}, 1)
			if got, want := work(3, body), []int{0, 300, 600, 900, 1000}; !slices.Equal(got, want) {
				t.Errorf("%s: the slices ended after %v calls, want %v", name, got, want)
			}
		})
	}
}
