package bench

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/internal/human"
	"github.com/tourbench/tourbench/internal/runfile"
	"github.com/tourbench/tourbench/internal/workload"
)

// A heat is a workload with its contenders.
type heat struct {
	*workload.Workload
	row     row
	custom  bool // the user chose the workload
	runners []*runner
}

// A runner is one contender on one workload.
type runner struct {
	*contender
	entry    *runfile.Entry
	expected float64 // seconds a call
}

// planHeats pairs workloads with contenders, as far as that can be done without running anything.
func (s *session) planHeats() error {
	rows, custom := s.suite.rows, len(s.Boards)+len(s.Walks) > 0
	if custom {
		rows = nil
		for _, b := range s.Boards {
			if err := b.Validate(); err != nil {
				return err
			}
			rows = append(rows, row{board: b})
		}
		for _, walk := range s.Walks {
			rows = append(rows, row{walk: walk})
		}
	}
	for _, r := range rows {
		h, err := s.planHeat(r, custom)
		if err != nil {
			return err
		}
		if len(h.runners) > 0 && !slices.ContainsFunc(s.heats, func(other *heat) bool { return other.Name == h.Name }) {
			s.heats = append(s.heats, h)
		}
	}
	for _, c := range s.contenders {
		if c.named && len(s.runnersOf(c)) == 0 {
			return fmt.Errorf("%s has nothing to run here: choose another suite, board or walk", c.Label)
		}
	}
	s.contenders = slices.DeleteFunc(s.contenders, func(c *contender) bool { return len(s.runnersOf(c)) == 0 })
	if s.Baseline != "" && !slices.ContainsFunc(s.contenders, func(c *contender) bool { return c.Label == s.Baseline }) {
		return fmt.Errorf("the baseline %q is not among the strategies of this run", s.Baseline)
	}
	return nil
}

func (s *session) planHeat(r row, custom bool) (h *heat, err error) {
	h = &heat{Workload: workload.ForBoard(r.board), row: r, custom: custom}
	if r.walk != "" {
		if h.Workload, err = workload.ForWalk(r.walk); err != nil {
			return nil, err
		}
	}
	if len(s.Strategies) == 0 && s.Threads <= 1 {
		for _, label := range r.also {
			if !slices.ContainsFunc(s.contenders, func(c *contender) bool { return c.Label == label }) {
				c, _ := workload.Find(workload.Builtin(), label) // the suites are tested
				s.contenders = append(s.contenders, &contender{Contender: c})
			}
		}
	}
	refusal := fmt.Errorf("none of the strategies named can run %s", h.Name)
	for _, c := range s.contenders {
		admitted, _ := r.admits(c.Contender)
		if !c.named && c.Label != c.Name {
			admitted = slices.Contains(r.also, c.Label)
		}
		if !admitted || !c.Solves(h.Workload) {
			continue
		}
		if err := c.Supports(h.Workload); err != nil {
			if refusal = err; c.named && custom {
				s.note(err.Error())
			}
			continue
		}
		h.runners = append(h.runners, &runner{contender: c, entry: c.Entry()})
	}
	if custom && len(h.runners) == 0 {
		return nil, refusal
	}
	return h, nil
}

func (s *session) runnersOf(c *contender) []*runner {
	var runners []*runner
	for _, h := range s.heats {
		for _, r := range h.runners {
			if r.contender == c {
				runners = append(runners, r)
			}
		}
	}
	return runners
}

// settleHeats drops the runners that should be too slow, and finds the answers. It returns the expected seconds of a round.
func (s *session) settleHeats(ctx context.Context) (float64, error) {
	round := 0.0
	for _, h := range s.heats {
		var names, skipped []string
		h.runners = slices.DeleteFunc(h.runners, func(r *runner) bool {
			r.expected, r.entry.Tree, r.entry.Startup = r.expect(ctx, h.Workload), string(r.Tree), r.startup
			admitted, certain := h.row.admits(r.Contender)
			if r.failure != "" { // it is shown on its first workload only
				return s.runnersOf(r.contender)[0] != r
			}
			if r.named && h.custom || admitted && (certain && !r.guest() || r.expected <= s.suite.slowCall.Seconds()) {
				round += max(r.expected, s.suite.sampleTime.Seconds())
				names = append(names, r.Name)
				return false
			}
			skipped = append(skipped, r.Label)
			return true
		})
		if h.custom && len(skipped) > 0 {
			s.note(fmt.Sprintf("Left off %s as likely to take over %s a call, unless named: %s.", h.Name, human.Roughly(s.suite.slowCall.Seconds()), strings.Join(skipped, ", ")))
		}
		if len(h.runners) == 0 {
			continue
		}
		if err := h.Prepare(ctx, names, s.Progress); err != nil {
			return 0, err
		}
		h.Baseline = s.Baseline
		for _, r := range h.runners {
			h.Entries = append(h.Entries, r.entry)
		}
		s.run.Workloads = append(s.run.Workloads, &h.Workload.Workload)
	}
	if s.heats = slices.DeleteFunc(s.heats, func(h *heat) bool { return len(h.runners) == 0 }); len(s.heats) == 0 {
		return 0, errors.New("every strategy would be too slow here: name one to run it all the same")
	}
	return round, nil
}

// guest reports whether the suites were written without knowing the contender's speed.
func (c *contender) guest() bool {
	return c.program != nil || tour.Named(c.Name) == nil && c.Walker == nil
}
