package measure

import (
	"context"

	"github.com/tourbench/tourbench/bench/internal/runfile"
)

// wall times a subject by itself. It is for one that waits, and for the anchor of a workload in which nothing can be sliced.
type wall struct{}

func (wall) name() runfile.Method { return runfile.Wall }

func (wall) seconds(s *Subject, length float64) float64 { return startUp + max(length, s.seconds) }

func (wall) sample(ctx context.Context, l *Loop, s *Subject) Reading {
	return l.take(ctx, s, Order{Calls: s.callsIn(l.SampleTime.Seconds())})
}
