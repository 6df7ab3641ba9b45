package turns

import (
	"math"
	"slices"
	"time"

	"github.com/tourbench/tourbench/bench/internal/record"
)

// A Reading is one side's turns in a round, as one sample.
type Reading struct {
	record.Sample
	// rawSeconds is the time of a call with its waits for a core left in.
	rawSeconds float64
	// crowded says that several threads waited for cores. What they would have done otherwise is then an estimate.
	crowded bool
}

// Seconds is the time of a call.
func (r Reading) Seconds() float64 { return r.Values[record.TimeUnit] }

// sum adds turns up, and gives the figures that go test would print for them.
func sum(taken []Turn, layout int) Reading {
	r := Reading{Sample: record.Sample{Layout: layout}}
	var allocs, bytes float64
	var demand time.Duration
	for _, t := range taken {
		r.Calls += t.Calls
		r.Wall += t.Wall
		r.Queued += t.Queued
		r.CPU += t.CPU
		demand += t.Demand
		allocs += t.Allocs
		bytes += t.Bytes
	}
	calls := float64(r.Calls)
	seconds := max(time.Nanosecond, r.Wall-r.Queued).Seconds() / calls
	r.rawSeconds = max(seconds, r.Wall.Seconds()/calls)
	r.crowded = demand > r.Wall*13/10 && r.Queued > r.Wall/10
	r.Values = map[string]float64{
		record.TimeUnit:   seconds,
		record.AllocsUnit: math.Floor(allocs / calls),
		record.BytesUnit:  math.Floor(bytes / calls),
	}
	if processed := taken[0].Processed; processed > 0 {
		r.Values[record.SpeedUnit] = float64(processed) / 1e6 / seconds
	}
	for unit := range taken[0].Reported {
		if value := reportedMean(taken, unit); !math.IsNaN(value) && !math.IsInf(value, 0) {
			r.Values[unit] = value
		}
	}
	if nanoseconds, isOwn := r.Values["ns/op"]; isOwn {
		delete(r.Values, "ns/op")
		r.Values[record.TimeUnit], r.rawSeconds = nanoseconds/1e9, nanoseconds/1e9
		if nanoseconds == 0 { // that is how a benchmark says that its time means nothing
			delete(r.Values, record.TimeUnit)
		}
	}
	return r
}

// reportedMean leaves a constant exactly as it is.
func reportedMean(taken []Turn, unit string) float64 {
	first := taken[0].Reported[unit]
	if !slices.ContainsFunc(taken, func(t Turn) bool { return t.Reported[unit] != first }) {
		return first
	}
	var total float64
	for _, t := range taken {
		total += t.Reported[unit]
	}
	return total / float64(len(taken))
}
