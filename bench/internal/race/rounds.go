package race

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/tourbench/tourbench/bench/internal/measure"
	"github.com/tourbench/tourbench/bench/internal/runfile"
	"github.com/tourbench/tourbench/bench/internal/view"
	"github.com/tourbench/tourbench/internal/human"
)

func (e *entrant) isRunning() bool {
	return e.Error == "" && e.contender.failure == ""
}

// rounds is the sampler of variants and programs.
type rounds struct {
	*race
	loop measure.Loop
}

func (r *rounds) samples(e *entrant) []runfile.Sample { return r.loop.Samples(e.subject) }

// chooseMethods gives each entrant that cannot be sliced a neighbour to be measured beside.
func (r *rounds) chooseMethods(ctx context.Context, w *workload) {
	all := slices.DeleteFunc(slices.Clone(w.entrants), func(e *entrant) bool { return !e.isRunning() })
	running := slices.DeleteFunc(slices.Clone(all), func(e *entrant) bool { return e.subject.Waits() })
	anchors := slices.DeleteFunc(slices.Clone(running), func(e *entrant) bool { return !e.subject.Sliceable() })
	if len(anchors) == 0 && len(running) > 0 {
		// The quickest costs the least to repeat beside each of the others.
		anchors = []*entrant{slices.MinFunc(running, func(a, b *entrant) int {
			return cmp.Or(a.Threads-b.Threads, cmp.Compare(a.subject.Pace.Seconds, b.subject.Pace.Seconds))
		})}
	}
	for _, e := range all {
		var beside *measure.Subject
		if slices.Contains(running, e) && !slices.Contains(anchors, e) {
			anchor := slices.MinFunc(anchors, func(a, b *entrant) int { return cmp.Compare(e.unlikeness(a), e.unlikeness(b)) })
			beside, e.Anchor = anchor.subject, anchor.Strategy
		}
		e.Method = r.loop.Choose(ctx, e.subject, beside)
	}
	for _, e := range all {
		r.blame(w, e)
	}
}

// unlikeness is least for the anchor that a busy machine should slow by the same factor: the
// same variant, or else one that does the same work in about the same time.
func (e *entrant) unlikeness(anchor *entrant) float64 {
	name, _, _ := strings.Cut(e.Strategy, ":")
	if name == anchor.Strategy {
		return 0
	}
	distance := 1 + math.Abs(math.Log(e.subject.Pace.Seconds/anchor.subject.Pace.Seconds))
	if e.Work != anchor.Work {
		distance += 2
	}
	return distance
}

// warnOfMemory notes a contender that seems to keep its answer from one call to the next.
func (r *race) warnOfMemory(e *entrant, latest measure.Reading) {
	const fewestCycles, muchWork, muchFaster = 0.25, 1000, 200
	first := e.subject.Pace.FirstSeconds
	countsWork := latest.Work >= muchWork && latest.Cycles > 0
	tooCheap := countsWork && latest.Cycles/float64(latest.Work) < fewestCycles
	onlyFirstIsSlow := first > 2e-3 && first > muchFaster*latest.Seconds && latest.Seconds < 2e-6
	if tooCheap || onlyFirstIsSlow {
		warning := fmt.Sprintf("%s seems to remember its answer between calls, so its times may not be those of the work.", e.Strategy)
		if !slices.Contains(r.run.Notes, warning) {
			r.Notify("warning: " + warning)
		}
		r.note(warning)
	}
}

func (r *race) subjects() (all []*measure.Subject) {
	for _, w := range r.workloads {
		for _, e := range w.entrants {
			if e.isRunning() {
				all = append(all, e.subject)
			}
		}
	}
	return all
}

func (r *rounds) timeRounds(ctx context.Context) error {
	for _, w := range r.workloads {
		for _, e := range w.entrants {
			if e.isRunning() {
				r.warnOfMemory(e, e.subject.Pace)
			}
		}
		r.chooseMethods(ctx, w)
	}
	var round float64
	for _, s := range r.subjects() {
		round += s.RoundSeconds(r.sample)
	}
	profiling := float64(len(r.standings())) * r.ProfileTime.Seconds()
	if total := round*float64(r.plannedRounds(round)) + profiling; r.announce || total > 300 {
		r.Notify(fmt.Sprintf("expected time: about %s, for %s", human.Roughly(total), human.Plural(r.plannedRounds(round), "round")))
	}

	began := time.Now()
	r.loop.Stepped = func() {
		spent := time.Since(began).Seconds()
		r.Progress(min(0.99, spent/(round*float64(max(r.loop.Rounds+1, r.plannedRounds(round)))+profiling)))
	}
	var saved time.Time
	var saving time.Duration
	for len(r.subjects()) > 0 && r.loop.Rounds < r.plannedRounds(round) {
		if err := r.loop.Round(ctx, r.subjects()); err != nil {
			return err
		}
		r.run.Rounds = r.loop.Rounds
		r.review()
		round = time.Since(began).Seconds() / float64(r.loop.Rounds)
		if time.Since(saved) > 30*saving { // saving goes through every slice again
			start := time.Now()
			_ = r.save() // the last save reports a full disk
			saved, saving = time.Now(), time.Since(start)
		}
	}
	return r.waitForQuiet(ctx, time.Since(began))
}

func (r *race) plannedRounds(roundSeconds float64) int {
	affordable := int(r.budget.Seconds() / max(roundSeconds, 1e-3))
	return cmp.Or(r.Rounds, min(max(affordable, r.minRounds), r.maxRounds))
}

// waitForQuiet samples again the contenders that met a quiet core in too few rounds, which took so long.
func (r *rounds) waitForQuiet(ctx context.Context, took time.Duration) error {
	patience := time.Duration(r.waiting * float64(took))
	err := r.loop.Retake(ctx, r.subjects(), view.LeastQuietRounds, patience)
	for _, w := range r.workloads {
		for _, e := range w.entrants {
			r.blame(w, e)
		}
	}
	return err
}

// review takes note of the failures and the work of the last round.
func (r *rounds) review() {
	for _, w := range r.workloads {
		for _, e := range w.entrants {
			r.blame(w, e)
			if !e.isRunning() {
				continue
			}
			latest := e.subject.Rounds[r.loop.Rounds-1]
			r.warnOfMemory(e, latest)
			if latest.Work != e.Work {
				e.Work = latest.Work
				r.note(fmt.Sprintf("The work of %s on %s varies from call to call; the table has the last.", e.Strategy, w.Name))
			}
		}
	}
}
