package host

import (
	"errors"
	"runtime"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/tourbench/tourbench/bench/internal/record"
)

// Few test machines have hardware counters, so the same code runs on a software event that counts nanoseconds of CPU.
func TestCountersCoverEveryThread(t *testing.T) {
	taskClock := event{unix.PERF_TYPE_SOFTWARE, unix.PERF_COUNT_SW_TASK_CLOCK}
	c, err := openCounters([]event{taskClock, taskClock, taskClock})
	if err != nil {
		t.Skip(err)
	}
	gauge := &Meter{Source: record.Counters, counters: c}
	defer gauge.Close()
	began := time.Now()
	cost := gauge.Measure(func() {
		var threads sync.WaitGroup
		for range 12 { // more than there were when the counters were opened
			threads.Go(func() {
				runtime.LockOSThread()
				chainGHz(multiplyChain, 1)
			})
		}
		threads.Wait()
	})
	if counted := time.Duration(cost.Cycles); cost.GHz != 0 || counted <= 0 || counted > time.Since(began)*time.Duration(runtime.NumCPU()) {
		t.Errorf("counted %v in %v", counted, time.Since(began))
	}

	// A counter that cannot be read costs only the count of cycles.
	c.descriptors[0] = append(c.descriptors[0], -1)
	if cost := gauge.Measure(func() { ClockGHz() }); cost.GHz == 0 {
		t.Errorf("with a broken counter: %+v", cost)
	}
}

func TestMultiplexingAndReasons(t *testing.T) {
	if got, err := (tally{900, 1100, 850}).since(tally{150, 100, 100}); got != 1000 || err != nil {
		t.Errorf("a counter that ran three quarters of the time gave %v, %v", got, err)
	}
	if _, err := (tally{900, 1000, 400}).since(tally{}); !errors.Is(err, errMultiplexed) {
		t.Errorf("a counter that ran under half the time gave %v", err)
	}
	if !errors.Is(explain(unix.ENOENT), errNoCounters) || !errors.Is(explain(unix.EACCES), errNotPermitted) {
		t.Error("no counters and no permission must be told apart")
	}
}
