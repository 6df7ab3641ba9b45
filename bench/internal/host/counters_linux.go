package host

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"
)

var (
	errNoCounters   = errors.New("this machine has no hardware counters")
	errNotPermitted = errors.New("hardware counters are not permitted (see kernel.perf_event_paranoid)")
	errMultiplexed  = errors.New("the hardware counters were in use elsewhere for most of the sample")
)

type event struct {
	kind   uint32
	config uint64
}

var hardwareEvents = []event{
	{unix.PERF_TYPE_HARDWARE, unix.PERF_COUNT_HW_CPU_CYCLES},
	{unix.PERF_TYPE_HARDWARE, unix.PERF_COUNT_HW_INSTRUCTIONS},
	{unix.PERF_TYPE_HARDWARE, unix.PERF_COUNT_HW_BRANCH_MISSES},
}

// openHardwareCounters refuses a hybrid processor, on which a plain event counts only on the performance cores.
func openHardwareCounters() (*counters, error) {
	if _, err := os.Stat("/sys/bus/event_source/devices/cpu_atom"); err == nil {
		return nil, errors.New("the hardware counters of a hybrid processor miss its efficient cores")
	}
	return openCounters(hardwareEvents)
}

// counters holds a descriptor for each event and thread. Threads and processes that start later inherit them.
type counters struct{ descriptors [][]int }

func openCounters(events []event) (*counters, error) {
	for {
		threads, err := listThreads()
		if err != nil {
			return nil, fmt.Errorf("hardware counters are not available: %w", err)
		}
		c := &counters{make([][]int, len(events))}
		err = c.attach(events, threads)
		// A thread that started meanwhile may have inherited the counters or not, so start again.
		if now, _ := listThreads(); slices.Equal(now, threads) {
			if err != nil {
				c.close()
				return nil, explain(err)
			}
			return c, nil
		}
		c.close()
	}
}

func listThreads() ([]int, error) {
	entries, err := os.ReadDir("/proc/self/task")
	var threads []int
	for _, entry := range entries {
		if id, err := strconv.Atoi(entry.Name()); err == nil {
			threads = append(threads, id)
		}
	}
	return threads, err
}

func (c *counters) attach(events []event, threads []int) error {
	for i, e := range events {
		attributes := unix.PerfEventAttr{
			Type: e.kind, Config: e.config, Size: uint32(unsafe.Sizeof(unix.PerfEventAttr{})),
			Bits:        unix.PerfBitInherit | unix.PerfBitExcludeKernel | unix.PerfBitExcludeHv | unix.PerfBitExcludeGuest,
			Read_format: unix.PERF_FORMAT_TOTAL_TIME_ENABLED | unix.PERF_FORMAT_TOTAL_TIME_RUNNING,
		}
		for _, thread := range threads {
			descriptor, err := unix.PerfEventOpen(&attributes, thread, -1, -1, unix.PERF_FLAG_FD_CLOEXEC)
			if err != nil {
				return err
			}
			c.descriptors[i] = append(c.descriptors[i], descriptor)
		}
	}
	return nil
}

func explain(err error) error {
	switch {
	case errors.Is(err, unix.EACCES), errors.Is(err, unix.EPERM):
		return errNotPermitted
	case errors.Is(err, unix.ENOENT), errors.Is(err, unix.ENODEV), errors.Is(err, unix.EOPNOTSUPP), errors.Is(err, unix.ENOSYS):
		return errNoCounters
	}
	return fmt.Errorf("hardware counters are not available: %w", err)
}

func (c *counters) close() {
	for _, descriptor := range slices.Concat(c.descriptors...) {
		_ = unix.Close(descriptor)
	}
}

// A tally is an event's count, and for how long it was wanted and was really counted.
type tally struct{ value, enabled, running uint64 }

func (c *counters) read() ([]tally, error) {
	tallies := make([]tally, len(c.descriptors))
	var buffer [24]byte
	for i, descriptors := range c.descriptors {
		for _, descriptor := range descriptors {
			if _, err := unix.Read(descriptor, buffer[:]); err != nil {
				return nil, fmt.Errorf("cannot read a hardware counter: %w", err)
			}
			tallies[i].value += binary.NativeEndian.Uint64(buffer[0:])
			tallies[i].enabled += binary.NativeEndian.Uint64(buffer[8:])
			tallies[i].running += binary.NativeEndian.Uint64(buffer[16:])
		}
	}
	return tallies, nil
}

func (c *counters) count(code func()) ([]float64, error) {
	before, beforeErr := c.read()
	code()
	after, afterErr := c.read()
	err := errors.Join(beforeErr, afterErr)
	counts := make([]float64, len(c.descriptors))
	for i := 0; i < len(counts) && err == nil; i++ {
		counts[i], err = after[i].since(before[i])
	}
	return counts, err
}

// since scales up a count that shared its counter, and rejects one that had it under half the time.
func (t tally) since(before tally) (float64, error) {
	enabled, running := t.enabled-before.enabled, t.running-before.running
	if running == 0 || 2*running < enabled {
		return 0, errMultiplexed
	}
	return float64(t.value-before.value) * float64(enabled) / float64(running), nil
}
