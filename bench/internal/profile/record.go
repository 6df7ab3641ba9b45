package profile

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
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

// A Recording is a profile as the runtime wrote it, and with its stacks folded.
type Recording struct {
	Raw, Folded *profile.Profile
	Calls       int // that it covers, or 0 if that is not known
}

// ErrUnavailable marks a profile that could not be taken, through no wrong answer.
var ErrUnavailable = errors.New("cannot profile")

// storedRecording is how a worker sends a recording.
type storedRecording struct {
	Raw, Folded []byte
	Calls       int
}

// MarshalJSON writes the profiles in pprof's format.
func (r *Recording) MarshalJSON() ([]byte, error) {
	var raw, folded bytes.Buffer
	if err := errors.Join(r.Raw.WriteUncompressed(&raw), r.Folded.WriteUncompressed(&folded)); err != nil {
		return nil, err
	}
	return json.Marshal(storedRecording{raw.Bytes(), folded.Bytes(), r.Calls})
}

// UnmarshalJSON is the reverse of MarshalJSON.
func (r *Recording) UnmarshalJSON(text []byte) error {
	var stored storedRecording
	if err := json.Unmarshal(text, &stored); err != nil {
		return err
	}
	raw, rawErr := profile.ParseData(stored.Raw)
	folded, foldedErr := profile.ParseData(stored.Folded)
	*r = Recording{raw, folded, stored.Calls}
	return errors.Join(rawErr, foldedErr)
}

// Record calls call again and again for a time, and returns where the CPU and the allocations went.
func Record(ctx context.Context, length time.Duration, call func(context.Context) (uint64, error)) (cpu, allocs *Recording, err error) {
	before, err := allocations()
	if err != nil {
		return nil, nil, err
	}
	var buffer bytes.Buffer
	if err := pprof.StartCPUProfile(&buffer); err != nil {
		return nil, nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	limited, cancel := context.WithTimeout(ctx, length)
	defer cancel()
	spy := &witness{Context: limited}
	began, calls, finished := time.Now(), 0, time.Duration(0)
	for err == nil && limited.Err() == nil {
		if _, err = call(spy); err == nil {
			calls, finished = calls+1, time.Since(began)
		}
	}
	if finished < time.Since(began)*9/10 { // too much of the profile is of a call that was cut short
		calls = 0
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
	return newRecording(spent, spy.stack(), calls), newRecording(allocated, spy.stack(), calls), nil
}

func newRecording(p *profile.Profile, witness stack, calls int) *Recording {
	for _, mapping := range p.Mapping { // a profile is passed on, and needs no path
		mapping.File = filepath.Base(mapping.File)
	}
	return &Recording{p, withStacks(p, fold(p, witness)), calls}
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
		frame, more = frames.Next()
		if frame.Function != "runtime.goexit" { // profiles leave it out
			lines = append(lines, profile.Line{Function: &profile.Function{Name: frame.Function, Filename: frame.File}, Line: int64(frame.Line)})
		}
	}
	slices.Reverse(lines)
	return lines
}
