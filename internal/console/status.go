package console

import (
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/tourbench/tourbench/internal/human"
)

// A status writes notes and progress to standard error: a bar on a terminal, and elsewhere a line now and then.
type status struct {
	stream   *os.File
	terminal bool

	mu  sync.Mutex
	bar *progressbar.ProgressBar
}

func newStatus(stream *os.File) *status {
	return &status{stream: stream, terminal: term.IsTerminal(int(stream.Fd())) && os.Getenv("TERM") != "dumb"}
}

func (s *status) note(message string) {
	s.clear()
	_, _ = fmt.Fprintln(s.stream, "bench:", human.Printable(message))
}

func (s *status) clear() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.bar != nil {
		_ = s.bar.Clear()
		s.bar = nil
	}
}

// progress returns a function to tell of the fraction done. Short work shows nothing.
func (s *status) progress(label string) func(done float64) {
	const steps = 1000
	began := time.Now()
	next, gap := began.Add(3*time.Second), 10*time.Second
	if s.terminal {
		next, gap = began.Add(time.Second/2), time.Second/5
	}
	var firstAt time.Time // a resumed count does not begin at 0
	var first, most float64
	return func(done float64) {
		s.mu.Lock()
		defer s.mu.Unlock()
		now := time.Now()
		if firstAt.IsZero() {
			firstAt, first = now, done
		}
		most = max(most, done) // an estimate may fall, and progress does not
		done = most
		if now.Before(next) || done >= 0.995 && !s.terminal {
			return
		}
		next = now.Add(gap)
		left := "estimating the time left"
		if done > first {
			left = "about " + human.Roughly(now.Sub(firstAt).Seconds()*(1-done)/(done-first)) + " left"
		}
		if !s.terminal {
			gap = min(gap*3/2, 10*time.Minute)
			_, _ = fmt.Fprintf(s.stream, "bench: %s: %.0f%% done, %s\n", label, 100*done, left)
			return
		}
		if s.bar == nil {
			s.bar = progressbar.NewOptions(steps, progressbar.OptionSetWriter(s.stream), progressbar.OptionSetWidth(24),
				progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false), progressbar.OptionShowDescriptionAtLineEnd())
		}
		s.bar.Describe(label + ", " + left)
		_ = s.bar.Set(min(int(done*steps), steps-1))
	}
}
