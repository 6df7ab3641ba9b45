package race

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/sampler"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/internal/human"
)

func (w *workload) running() []*entry {
	return slices.DeleteFunc(slices.Clone(w.entries), func(e *entry) bool { return !e.isRunning() })
}

// arrangeVariants probes those that can be. Each of the others takes turns with the one that is most like it.
func (w *workload) arrangeVariants() {
	const waiting = 0.75 // cores, below which a neighbour's time says nothing of its own
	var anchors, others []*entry
	for _, e := range w.running() {
		switch e.Probed = !e.External && e.Threads == 1 && e.benchmark.CanBeProbed(); {
		case e.Probed:
			anchors = append(anchors, e)
		case e.benchmark.Pace.Cores > waiting || e.External || e.Threads > 1:
			others = append(others, e)
		}
		e.solo = &sampler.Solo{Benchmark: e.benchmark, Probed: e.Probed}
	}
	if len(anchors) == 0 && len(others) > 0 { // the quickest costs the least to repeat beside each of the others
		anchors = []*entry{slices.MinFunc(others, func(a, b *entry) int {
			return cmp.Or(a.Threads-b.Threads, cmp.Compare(a.benchmark.Pace.Call, b.benchmark.Pace.Call))
		})}
	}
	for _, e := range others {
		anchor := slices.MinFunc(anchors, func(a, b *entry) int { return cmp.Compare(w.unlikeness(e, a), w.unlikeness(e, b)) })
		if anchor != e {
			e.solo = nil
			e.pairWith(anchor)
		}
	}
}

// unlikeness is least for the anchor that a busy machine should slow by the same factor: the
// same variant, or else one that does the same work in about the same time.
func (w *workload) unlikeness(e, anchor *entry) float64 {
	if w.Problem.Variant(e.Strategy).Name == anchor.Strategy {
		return 0
	}
	const otherWork = 2 // counts as much as being seven times as fast
	distance := 1 + math.Abs(math.Log(e.benchmark.Pace.Call/anchor.benchmark.Pace.Call))
	if e.Work != anchor.Work {
		distance += otherWork
	}
	return distance
}

// arrangeBenchmarks has each take turns with the first, and one without rivals with itself.
func (w *workload) arrangeBenchmarks() {
	running := w.running()
	for _, e := range running[min(1, len(running)):] {
		e.pairWith(running[0])
	}
	switch {
	case len(running) == 1:
		running[0].pair = &sampler.Pair{Sides: [2]*sampler.Benchmark{running[0].benchmark, running[0].benchmark}}
	case len(running) > 1:
		running[0].pair, running[0].side = running[1].pair, record.Old
	}
}

func (e *entry) pairWith(anchor *entry) {
	e.Anchor, e.side = anchor.Strategy, record.New
	e.pair = &sampler.Pair{Sides: [2]*sampler.Benchmark{anchor.benchmark, e.benchmark}}
}

// takeRounds samples the pairs, and then the solos, whose last rounds go where they are needed.
func (r *race) takeRounds(ctx context.Context) error {
	r.markHeadlines()
	comparisons, pairTime := r.planPairs()
	r.planSolos()
	soloTime := r.rotation.Plan() + r.rotation.Patience/2
	total := pairTime + soloTime + time.Duration(len(r.contenders()))*r.ProfileTime
	if r.announces || total > 5*time.Minute {
		r.Notify("expected time: about " + human.Roughly(total.Seconds()))
	}

	for i, c := range comparisons {
		c.Progress = func(done float64) {
			r.Progress((float64(i) + done) / float64(len(comparisons)) * float64(pairTime) / float64(total))
		}
		if err := c.Run(ctx); err != nil {
			return err
		}
	}
	var nextCheckpoint time.Duration
	r.rotation.Stepped = func(done float64) {
		r.Progress((float64(pairTime) + done*float64(soloTime)) / float64(total))
		if began := r.Now(); began >= nextCheckpoint {
			const overhead = 40 // it goes through every slice again, so it gets a fortieth of the time at most
			r.gather()
			r.Checkpoint(r.run)
			nextCheckpoint = r.Now() + max(time.Second, overhead*(r.Now()-began))
		}
	}
	return r.rotation.Run(ctx)
}

// markHeadlines goes by the surveys, since there are no rounds yet.
func (r *race) markHeadlines() {
	var entries []*entry
	for _, w := range r.workloads {
		entries = append(entries, w.running()...)
	}
	for _, e := range entries {
		e.Samples = record.Samples{e.benchmark.First}
	}
	headlines := r.Headlines(r.run)
	for _, e := range entries {
		e.Samples, e.isHeadline = nil, slices.Contains(headlines, e.Entry)
	}
}

func (r *race) planSolos() {
	const patienceFor = 30 // solos, of which fewer get less
	for _, w := range r.workloads {
		for _, e := range w.running() {
			if e.solo != nil {
				e.solo.IsHeadline = e.isHeadline
				r.rotation.Solos = append(r.rotation.Solos, e.solo)
			}
		}
	}
	r.rotation = sampler.Rotation{
		Solos: r.rotation.Solos, Length: r.round, LeastRounds: r.leastRounds, MostRounds: r.mostRounds, Share: r.share,
		Patience: r.patience * time.Duration(min(patienceFor, 5+len(r.rotation.Solos))) / patienceFor, Timeout: r.Timeout, Now: r.Now,
	}
}

// planPairs returns a comparison for each workload that has pairs, and their expected time.
func (r *race) planPairs() (all []*sampler.Comparison, total time.Duration) {
	for _, w := range r.workloads {
		c := &sampler.Comparison{OneLayout: true, Whole: max(r.round, r.wholeRound), Now: r.Now}
		var longestCall, roundTime float64
		for _, e := range w.running() {
			if e.pair != nil && !slices.Contains(c.Pairs, e.pair) {
				c.Pairs = append(c.Pairs, e.pair)
				for _, b := range e.pair.Sides {
					longestCall, roundTime = max(longestCall, b.Pace.FirstCall), roundTime+b.Pace.SetUp+max(b.Pace.Wall, 2*r.round.Seconds())
				}
			}
		}
		if len(c.Pairs) == 0 {
			continue
		}
		affordable := int(r.pairShare.Seconds() * float64(len(c.Pairs)) / roundTime)
		if affordable > 1 {
			const outvoting = 9 // the fewest rounds whose interval leaves out the highest and the lowest
			affordable = max(affordable, outvoting)
		}
		if slices.ContainsFunc(w.running(), func(e *entry) bool { return e.pair != nil && e.isHeadline }) {
			affordable *= 2
		}
		c.Rounds = min(max(affordable, r.leastRounds), r.mostRounds)
		const hangs = 30 // times its first call
		c.Timeout = cmp.Or(r.Timeout, max(sampler.DefaultTimeout, time.Duration(hangs*longestCall)*time.Second))
		all, total = append(all, c), total+time.Duration(float64(c.Rounds)*roundTime*float64(time.Second))+2*c.Whole*time.Duration(len(c.Pairs))
	}
	return all, total
}

// blameAll takes note of the faults of the rounds so far.
func (r *race) blameAll() {
	for _, w := range r.workloads {
		for _, e := range w.running() {
			if e.solo != nil {
				r.blame(w, e, e.solo.Err)
			}
			if e.pair == nil || !e.pair.HasFault() {
				continue
			}
			r.blame(w, e, e.pair.Faults[e.side])
			if at := slices.IndexFunc(w.entries, func(other *entry) bool { return other.Strategy == e.Anchor }); at >= 0 {
				r.blame(w, w.entries[at], e.pair.Faults[record.Old])
			}
			if e.isRunning() && e.side == record.New {
				e.Error = "it was not timed, since " + e.Anchor + " failed beside it"
			}
		}
	}
}

func (r *race) gatherSamples(e *entry) {
	if e.solo != nil {
		e.Samples = r.rotation.Samples(e.solo)
		if work := e.solo.Solved.Work; work != e.Work {
			e.Work = work
			r.note(fmt.Sprintf("The work of %s varies from call to call; the table has the last.", e.Strategy))
		}
	}
	if e.pair == nil || len(e.pair.Rounds) == 0 {
		return
	}
	sides := e.pair.Samples()
	e.Samples, e.Turns = sides[e.side], e.pair.Turns.String()
	for i := range e.Samples {
		s := &e.Samples[i]
		if s.Cycles == 0 { // an ordinary benchmark counts none
			s.GHz, s.Cycles = r.Machine.GHz, s.CPUSeconds*r.Machine.GHz*1e9
		}
		if e.Anchor != "" {
			s.Ratio = s.Seconds / sides[record.Old][i].Seconds
		}
	}
	if ratio := e.pair.Time(stats.Alpha); e.Anchor != "" && ratio.Bounded() {
		scatter := stats.MedianInterval(e.Samples.Column(func(s record.Sample) float64 { return s.Ratio }), stats.Alpha)
		e.Doubt = max(0, ratio.Spread(ratio.Value)-scatter.Spread(scatter.Value))
	}
	if e.pair.WhyNoTurns != "" {
		r.note(fmt.Sprintf("%s took no turns, which is noisier, as %s.", cmp.Or(e.Benchmark, e.Strategy), e.pair.WhyNoTurns))
	}
}
