package race

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/runfile"
	"github.com/tourbench/tourbench/bench/internal/turns"
)

// A duel is an entrant that takes turns with the anchor of its workload.
type duel struct {
	turns.Match
	workload *workload
	entrants [2]*entrant
}

func (p *packageRace) duels() (all []*duel) {
	for _, w := range p.workloads {
		running := slices.DeleteFunc(slices.Clone(w.entrants), func(e *entrant) bool { return !e.isRunning() })
		for i, e := range running {
			if anchor := running[0]; i > 0 || len(running) == 1 {
				match := turns.Match{Sides: [2]*turns.Benchmark{p.found[anchor].Benchmark, p.found[e].Benchmark}}
				all = append(all, &duel{match, w, [2]*entrant{anchor, e}})
			}
		}
	}
	return all
}

func (p *packageRace) timeRounds(ctx context.Context) error {
	duels := p.duels()
	contest := turns.Contest{Budget: p.budget, Timeout: p.Limit(), OneLayout: true, Now: turns.WallClock, Progress: p.Progress}
	var round float64
	for _, each := range duels {
		contest.Matches = append(contest.Matches, &each.Match)
		for _, b := range each.Sides {
			round += p.sample.Seconds() + 2*b.Pace.Seconds(1)
		}
	}
	contest.Rounds = p.plannedRounds(round)
	err := contest.Play(ctx)

	p.run.Rounds = contest.Rounds
	for _, each := range duels {
		for side, fault := range each.Faults {
			if fault != nil {
				p.fail(each.entrants[side].contender, fmt.Sprintf("on %s: %s", each.workload.Name, cmp.Or(fault.Message, "it failed")))
			}
		}
		if each.Faults == [2]*turns.Fault{} {
			p.run.Rounds = min(p.run.Rounds, len(each.Rounds))
		}
	}
	ghz := host.ClockGHz()
	for _, each := range duels {
		p.keepRounds(each, ghz)
	}
	return err
}

func (p *packageRace) keepRounds(each *duel, ghz float64) {
	anchor, e := each.entrants[turns.Old], each.entrants[turns.New]
	if each.Faults != [2]*turns.Fault{} {
		if each.Faults[turns.New] == nil {
			e.Error = "it was not timed, since " + anchor.Strategy + " failed beside it"
		}
		return
	}
	p.taken[anchor], p.taken[e] = nil, nil
	for _, round := range each.Rounds[:p.run.Rounds] {
		own, anchors := storedSample(round[turns.New], ghz), storedSample(round[turns.Old], ghz)
		if e != anchor {
			own.Ratio = own.Seconds / anchors.Seconds
			p.taken[anchor] = append(p.taken[anchor], anchors)
		}
		p.taken[e] = append(p.taken[e], own)
	}
	e.Method, anchor.Method = runfile.Turns, runfile.Turns
	if e != anchor {
		e.Anchor = anchor.Strategy
	}
	if reason := each.Reason(); reason != "" {
		p.note(fmt.Sprintf("%s was measured by itself, which is noisier, as %s.", e.Benchmark, reason))
	}
}

func storedSample(r turns.Reading, ghz float64) runfile.Sample {
	const leastSeconds = 1e-11
	s := runfile.Sample{
		Calls: r.Calls, Seconds: max(r.Seconds(), leastSeconds), GHz: ghz,
		Allocs: r.Values[record.AllocsUnit], Bytes: r.Values[record.BytesUnit],
	}
	s.CPUSeconds = s.Seconds
	if busy := r.Wall - r.Queued; r.CPU > 0 && busy > 0 {
		s.CPUSeconds *= r.CPU.Seconds() / busy.Seconds()
	}
	s.Cycles = s.CPUSeconds * ghz * 1e9
	return s
}

func (p *packageRace) samples(e *entrant) []runfile.Sample { return p.taken[e] }
