package flame

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"slices"
	"sync/atomic"
	"time"

	"github.com/google/pprof/profile"
)

// A Recording is a profile as the runtime wrote it, and its stacks folded.
type Recording struct {
	Raw    *profile.Profile
	stacks []stack
}

// Record calls call again and again for a time, and returns where the CPU and the allocations went.
func Record(ctx context.Context, length time.Duration, call func(context.Context) error) (cpu, allocs *Recording, err error) {
	before, err := allocations()
	if err != nil {
		return nil, nil, err
	}
	var buffer bytes.Buffer
	if err := pprof.StartCPUProfile(&buffer); err != nil {
		return nil, nil, fmt.Errorf("cannot profile: %w", err)
	}
	limited, cancel := context.WithTimeout(ctx, length)
	defer cancel()
	spy := &witness{Context: limited}
	for err == nil && limited.Err() == nil {
		err = call(spy)
	}
	pprof.StopCPUProfile()
	if ctx.Err() != nil || !errors.Is(err, context.DeadlineExceeded) && err != nil {
		return nil, nil, cmp.Or(ctx.Err(), err)
	}
	after, err := allocations()
	if err != nil {
		return nil, nil, err
	}
	before.Scale(-1)
	allocated, err := profile.Merge([]*profile.Profile{before, after})
	if err != nil {
		return nil, nil, err
	}
	spent, err := profile.Parse(&buffer)
	if err != nil {
		return nil, nil, err
	}
	return newRecording(spent, spy.stack()), newRecording(allocated, spy.stack()), nil
}

func newRecording(p *profile.Profile, witness stack) *Recording {
	for _, mapping := range p.Mapping { // a profile is passed on, and needs no path
		mapping.File = filepath.Base(mapping.File)
	}
	return &Recording{p, fold(p, witness)}
}

func allocations() (*profile.Profile, error) {
	runtime.GC() // the profile is as of the last collection
	var buffer bytes.Buffer
	if err := pprof.Lookup("allocs").WriteTo(&buffer, 0); err != nil {
		return nil, err
	}
	return profile.Parse(&buffer)
}

// A witness is a context that notes the whole stack of those who poll it. A search so deep that
// every sample is cut still polls, and so shows what its samples have lost.
type witness struct {
	context.Context //nolint:containedctx // it is one
	polls           atomic.Int64
	deepest         atomic.Pointer[[]uintptr]
}

func (w *witness) Err() error {
	const maxDepth, looks = 1 << 14, 8
	if w.polls.Load() < looks && w.polls.Add(1) <= looks {
		callers := make([]uintptr, maxDepth)
		callers = callers[:runtime.Callers(2, callers)]
		if old := w.deepest.Load(); len(callers) < maxDepth && (old == nil || len(callers) > len(*old)) {
			w.deepest.Store(&callers)
		}
	}
	return w.Context.Err()
}

func (w *witness) stack() stack {
	callers := w.deepest.Load()
	if callers == nil {
		return nil
	}
	var lines stack
	for frames, more := runtime.CallersFrames(*callers), true; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); frame.Function != "runtime.goexit" { // profiles leave it out
			lines = append(lines, profile.Line{Function: &profile.Function{Name: frame.Function, Filename: frame.File}, Line: int64(frame.Line)})
		}
	}
	slices.Reverse(lines)
	return lines
}
