package bench

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/tourbench/tourbench/internal/runfile"
	"github.com/tourbench/tourbench/internal/workload"
)

// playRounds times every runner once a round, in an order that rotates, so that a slow spell of
// the machine falls on all of them alike.
func (s *session) playRounds(ctx context.Context, expectedRound float64) error {
	began, saved := time.Now(), time.Time{}
	planned := func() int {
		if s.Rounds > 0 {
			return s.Rounds
		}
		return min(max(int(s.suite.budget.Seconds()/expectedRound), s.suite.minRounds), s.suite.maxRounds)
	}
	profiling := float64(len(s.contenders)) * s.ProfileTime.Seconds()
	for s.run.Rounds < planned() && slices.ContainsFunc(s.contenders, func(c *contender) bool { return c.failure == "" }) {
		samples := map[*runner]runfile.Sample{}
		roundBegan := time.Now()
		for _, h := range s.heats {
			s.playHeat(ctx, h, samples, func() {
				spent := time.Since(began).Seconds()
				left := max(0, expectedRound-time.Since(roundBegan).Seconds()) + float64(planned()-s.run.Rounds-1)*expectedRound
				s.Progress(spent / (spent + left + profiling))
			})
		}
		if err := ctx.Err(); err != nil {
			return err // the unfinished round is dropped, which keeps the samples paired
		}
		for r, sample := range samples {
			r.entry.Samples = append(r.entry.Samples, sample)
		}
		s.run.Rounds++
		expectedRound = time.Since(began).Seconds() / float64(s.run.Rounds)
		// Saving rewrites every sample, so it is spaced out as a long run grows.
		if time.Since(saved) > time.Since(began)/20 {
			if err := s.save(); err != nil {
				return err
			}
			saved = time.Now()
		}
	}
	s.timing = time.Since(began)
	return nil
}

func (s *session) playHeat(ctx context.Context, h *heat, samples map[*runner]runfile.Sample, stepped func()) {
	turn := s.run.Rounds % len(h.runners)
	for _, r := range slices.Concat(h.runners[turn:], h.runners[:turn]) {
		s.sample(ctx, h, r, samples)
		stepped()
	}
	if s.run.Rounds == 0 {
		if control := s.addControl(h, samples); control != nil {
			s.sample(ctx, h, control, samples)
		}
	}
}

// addControl runs one contender twice, which shows the noise. It takes the slowest of those that are cheap.
func (s *session) addControl(h *heat, samples map[*runner]runfile.Sample) *runner {
	var original *runner
	cheap := 4 * s.suite.sampleTime.Seconds()
	cost := func(r *runner) float64 { return math.Abs(samples[r].Seconds - cheap/2) }
	for _, r := range h.runners {
		if r.failure == "" && samples[r].Seconds < s.suite.slowCall.Seconds()/4 && (original == nil || cost(r) < cost(original)) {
			original = r
		}
	}
	if original == nil {
		return nil
	}
	control := &runner{contender: original.contender, entry: original.Entry()}
	control.entry.Control = true
	h.runners, h.Entries = append(h.runners, control), append(h.Entries, control.entry)
	return control
}

func (s *session) sample(ctx context.Context, h *heat, r *runner, samples map[*runner]runfile.Sample) {
	if r.failure != "" || r.entry.Error != "" || ctx.Err() != nil {
		return
	}
	timeout := s.Timeout
	if timeout > 0 {
		timeout += s.suite.sampleTime // the last call starts within that
	}
	limited, cancel := workload.Within(ctx, timeout)
	defer cancel()
	sample, work, err := h.Sample(limited, s.gauge, r.Contender, workload.For(s.suite.sampleTime))
	if err == nil && work != r.entry.Work && s.run.Rounds > 0 {
		s.note(fmt.Sprintf("The work of %s on %s varies from call to call; the table has the last.", r.Label, h.Name))
	}
	switch {
	case ctx.Err() != nil:
	case err == nil:
		samples[r], r.entry.Work = sample, work
	case limited.Err() != nil && r.program == nil: // too slow here is not wrong elsewhere
		r.entry.Error, r.entry.Samples = fmt.Sprintf("timed out on %s after %v", h.Name, s.Timeout), nil
		s.Notify(r.Label + ": " + r.entry.Error)
	default:
		s.fail(r.contender, fmt.Errorf("on %s: %w", h.Name, cmp.Or(context.Cause(limited), err)))
	}
}
