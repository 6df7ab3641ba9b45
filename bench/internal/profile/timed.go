package profile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/google/pprof/profile"
)

// AddTimed adds a benchmark's CPU profile to a recording, which may be nil. It leaves out the work of
// package testing itself, and what the benchmark's goroutine did under one of the untimed labels.
func AddTimed(earlier *Recording, data []byte, calls int, untimed []string) (*Recording, error) {
	p, err := profile.ParseData(data)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	p.Sample = slices.DeleteFunc(p.Sample, func(s *profile.Sample) bool {
		lines := stackOf(s)
		isUntimed := slices.ContainsFunc(untimed, func(timer string) bool { return s.HasLabel("timer", timer) })
		// A goroutine that the set-up started has its label too, and may be doing timed work.
		isBenchmarks := lines.index("testing.(*B).runN") >= 0 || len(lines) >= maxFrames
		return isUntimed && isBenchmarks || lines.isBookkeeping()
	})
	for _, s := range p.Sample {
		delete(s.Label, "timer")
	}
	if earlier != nil {
		calls += earlier.Calls
		if p, err = profile.Merge([]*profile.Profile{earlier.Raw, p}); err != nil {
			return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
		}
	}
	return newRecording(p, nil, calls), nil
}

func (s stack) isBookkeeping() bool {
	return slices.ContainsFunc(s, func(line profile.Line) bool {
		name := line.Function.Name
		return strings.HasPrefix(name, "testing.(*B).") && strings.HasSuffix(name, "Timer") || strings.HasPrefix(name, "runtime/pprof.")
	})
}

// Weighted adds up profiles of allocations, each times its weight, and keeps the stacks that come out positive.
func Weighted(all [][]byte, weights []float64, calls int) (*Recording, error) {
	profiles := make([]*profile.Profile, len(all))
	for i, data := range all {
		p, err := profile.ParseData(data)
		if err != nil {
			return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
		}
		p.Scale(weights[i])
		profiles[i] = p
	}
	sum, err := profile.Merge(profiles)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	sum.Sample = slices.DeleteFunc(sum.Sample, func(s *profile.Sample) bool { return s.Value[0] <= 0 || stackOf(s).isBookkeeping() })
	return newRecording(sum, nil, calls), nil
}
