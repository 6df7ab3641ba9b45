package agent

import (
	"runtime"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"
)

func TestTheWorkOfANewThreadIsCounted(t *testing.T) {
	const work = 20 * time.Millisecond
	var ts threads
	defer ts.close()
	ts.refresh()
	ts.mark()

	// Each holds a thread, so the last must get a new one.
	var locked, ended sync.WaitGroup
	var once sync.Once
	release := make(chan struct{})
	for range len(ts.all) + 1 {
		locked.Add(1)
		ended.Go(func() {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			own := thread{id: syscall.Gettid()}
			if isListed := slices.ContainsFunc(ts.all, func(t thread) bool { return t.id == own.id }); !isListed {
				once.Do(func() {
					for own.readCPU() < work {
						continue
					}
				})
			}
			locked.Done()
			<-release
		})
	}
	locked.Wait()
	use := ts.since()
	close(release)
	ended.Wait()
	if use.cpu < work*9/10 || use.keptItsCore {
		t.Errorf("%+v, want %v of CPU time", use, work)
	}
}

func TestAPinnedGoroutineKeepsToItsCoreWhileItIsTimed(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var before, during, after, want coreSet
	core := CurrentCore()
	if !before.affinity(syscall.SYS_SCHED_GETAFFINITY) || core < 0 {
		t.Skip("threads cannot be placed here")
	}
	want[core/64] = 1 << (core % 64)

	var s Slicer
	defer s.Close()
	s.Begin(Order{Action: Measure, Calls: 1, IsPinned: true, Core: core})
	s.StartTimer()
	during.affinity(syscall.SYS_SCHED_GETAFFINITY)
	s.StopTimer()
	after.affinity(syscall.SYS_SCHED_GETAFFINITY)
	if during != want || after != before {
		t.Errorf("its cores were %b, then %b, and then %b", before[0], during[0], after[0])
	}
}
