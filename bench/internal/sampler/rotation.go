package sampler

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/sampler/agent"
	"github.com/tourbench/tourbench/bench/internal/stats"
)

// A Solo is a benchmark that is sampled by itself, each time in a fresh process.
type Solo struct {
	*Benchmark
	// Probed asks for its cost on an undisturbed core. It must be CanBeProbed.
	Probed bool
	// IsHeadline says that its figure is among those that are read first, so that its precision counts for more.
	IsHeadline bool
	// Err is the fault that ended its rounds.
	Err *Fault

	rounds  []probedRound
	planned int // rounds
	cost    time.Duration
	// scatter is as it was after lookedAt rounds.
	scatter  float64
	lookedAt int
}

// CanBeProbed reports whether a variant computes on one thread, and can be cut often enough to find quiet moments.
func (b *Benchmark) CanBeProbed() bool {
	const longestSlice = 400e-6 // about as long as a core stays quiet
	const waiting, threaded = 0.75, 1.3
	return b.Pace.Cores > waiting && b.Pace.Cores < threaded && b.Pace.Call/(1+b.pollsPerCall()) <= longestSlice && !host.CoarseClock
}

func (b *Benchmark) pollsPerCall() float64 {
	return float64(b.Solved.Polls) / float64(max(1, b.First.Calls))
}

// order is the same in every round, so that a slice always holds the same work.
func (s *Solo) order(length time.Duration) agent.Order {
	o := agent.Order{Action: agent.Measure, Calls: s.Pace.CallsIn(length.Seconds()), Call: duration(s.Pace.Call), Probed: s.Probed, OneThread: s.Probed}
	if !s.Probed {
		return o
	}
	// A long call has quiet slices to spare, so it can save on probes.
	const enoughSlices, longestSaving = 25_000, 100e-6
	slice := max(sliceLength, min(s.Pace.Call/enoughSlices, longestSaving), 2*s.Pace.Call/agent.MostSlices)
	o.Step = s.Pace.CallsIn(slice)
	o.Calls = max(o.Step, o.Calls/o.Step*o.Step)
	if s.Pace.Call >= 2*slice {
		o.Polls = max(1, int(s.pollsPerCall()*slice/s.Pace.Call))
	}
	return o
}

// A Rotation samples some solos in turn, so that a slow spell of the machine falls on all alike.
//
// Each process has its own luck, so a cheap solo gets many short rounds, and a dear one as few as it must.
type Rotation struct {
	Solos []*Solo
	// Length is that of a round, unless one call takes longer.
	Length time.Duration
	// LeastRounds and MostRounds bound those that a solo gets in its Share of the time.
	LeastRounds, MostRounds int
	Share                   time.Duration
	// Patience is the time after that for the solos whose figures are still imprecise.
	Patience time.Duration
	// Timeout is for one call. By default it is far more than the solo's pace.
	Timeout time.Duration
	Now     Clock
	// Stepped is called after each round.
	Stepped func(done float64)

	loads loads
}

// startUp is about the time that a worker takes to start.
const startUp = 8 * time.Millisecond

// Plan gives each solo its number of rounds, and returns the expected time of all.
func (r *Rotation) Plan() (total time.Duration) {
	for _, s := range r.Solos {
		s.cost = startUp + duration(float64(s.order(r.Length).Calls)*s.Pace.Wall)
		s.planned = min(max(int(r.Share/s.cost), r.LeastRounds), r.MostRounds)
		total += time.Duration(s.planned) * s.cost
	}
	return total
}

// Run takes the rounds. If ctx ends, the solos keep what they have.
func (r *Rotation) Run(ctx context.Context) error {
	total, began := r.Plan()+r.Patience/2, r.Now()
	r.loads = loads{}
	stepped := func() { r.Stepped(min(0.99, float64(r.Now()-began)/float64(1+total))) }
	progress := func(s *Solo) float64 { return (float64(len(s.rounds)) + 0.5) / float64(s.planned) }
	for ctx.Err() == nil {
		open := slices.DeleteFunc(slices.Clone(r.Solos), func(s *Solo) bool { return s.Err != nil || len(s.rounds) >= s.planned })
		if len(open) == 0 {
			break
		}
		unsampled := slices.IndexFunc(open, func(s *Solo) bool { return len(s.rounds) == 0 })
		next := slices.MinFunc(open, func(a, b *Solo) int { return cmp.Compare(progress(a), progress(b)) })
		if unsampled >= 0 { // so that an interrupted run has something of each
			next = open[unsampled]
		}
		r.sample(ctx, next)
		stepped()
	}
	r.refine(ctx, r.Now()+r.Patience, stepped)
	return ctx.Err()
}

// refine gives each further round to the solo whose interval it narrows most, for its time.
// Finding an interval goes through every slice, so it is done only once in each of a few passes.
func (r *Rotation) refine(ctx context.Context, deadline time.Duration, stepped func()) {
	const passes = 4
	isTooDear := func(s *Solo) bool { return s.cost > r.Patience/passes/2 || r.Now()+s.cost > deadline }
	for passesLeft := time.Duration(passes); passesLeft > 0; passesLeft-- {
		for _, s := range r.Solos {
			if len(s.rounds) > s.lookedAt && !isTooDear(s) {
				s.scatter, s.lookedAt = r.scatter(s), len(s.rounds)
			}
		}
		passEnd := r.Now() + (deadline-r.Now())/passesLeft
		for ctx.Err() == nil && r.Now() < passEnd {
			open := slices.DeleteFunc(slices.Clone(r.Solos), func(s *Solo) bool { return !s.isImprecise() || isTooDear(s) })
			if len(open) == 0 {
				break
			}
			r.sample(ctx, slices.MaxFunc(open, func(a, b *Solo) int { return cmp.Compare(a.gain(), b.gain()) }))
			stepped()
		}
	}
}

// scatter is the square of a solo's spread, times its rounds. More rounds leave it about the same.
func (r *Rotation) scatter(s *Solo) float64 {
	const widest = 0.1 // more is the work of one wild round, which a few more will outvote
	samples := r.Samples(s)
	times := samples.Values(record.TimeMetric)
	if s.Probed && r.loads.floor() > 0 {
		times = stats.NonZero(samples.Column(func(s record.Sample) float64 { return s.QuietCycles }))
	}
	spread := widest
	if len(times) >= min(stats.LeastRounds, s.planned) {
		median := stats.MedianInterval(times, stats.Alpha)
		spread = min(median.Spread(median.Value), widest)
	}
	return spread * spread * float64(len(s.rounds))
}

func (s *Solo) isImprecise() bool {
	const wanted, mostRounds = 0.01, 200
	return s.Err == nil && len(s.rounds) < mostRounds && s.scatter > wanted*wanted*float64(len(s.rounds))
}

// gain is how much one more round would take off the square of its spread, for each second that it costs.
func (s *Solo) gain() float64 {
	const headlineWeight = 25 // for five times the rounds
	rounds := float64(len(s.rounds))
	gain := s.scatter / (rounds * (rounds + 1)) / s.cost.Seconds()
	if s.IsHeadline {
		return headlineWeight * gain
	}
	return gain
}

func (r *Rotation) sample(ctx context.Context, s *Solo) {
	const hangs = 30
	timeout := cmp.Or(r.Timeout, duration(hangs*(1+s.Pace.FirstCall)))
	began := r.Now()
	result, err := s.Once(ctx, s.order(r.Length), timeout, nil)
	switch {
	case ctx.Err() != nil:
	case err != nil:
		s.Err = asFault(err)
	default:
		round := newProbedRound(result)
		s.rounds = append(s.rounds, round)
		s.Solved.Work, s.cost = result.Solved.Work, r.Now()-began
		if s.Probed {
			r.loads.add(round.Slices)
		}
	}
}

// Samples returns those of a solo. Which slices were quiet is decided here, by all the probes so far.
func (r *Rotation) Samples(s *Solo) record.Samples {
	samples := make(record.Samples, len(s.rounds))
	for i, round := range s.rounds {
		samples[i] = round.Sample
	}
	if s.Probed {
		for i, cycles := range quietCycles(s.rounds, r.loads.floor()) {
			samples[i].QuietCycles, samples[i].QuietGHz = cycles, s.rounds[i].Slices.ghz()
		}
	}
	return samples
}
