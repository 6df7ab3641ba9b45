package sampler

import (
	"time"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/sampler/agent"
)

// A turnClock gives two processes turns by pausing one at a time. Its zero value has paused nothing.
type turnClock struct {
	pids    [2]int
	waiting int // the side that is paused
	pauses  [2][]agent.Stretch
}

func newTurnClock(sessions [2]*session, second int) turnClock {
	c := turnClock{pids: [2]int{sessions[0].PID(), sessions[1].PID()}}
	c.pause(second)
	return c
}

func (c *turnClock) pause(side int) {
	if c.pids[side] != 0 {
		host.Pause(c.pids[side])
	}
	c.waiting = side
	c.pauses[side] = append(c.pauses[side], agent.Stretch{From: time.Now()})
}

func (c *turnClock) resume(side int) {
	c.pauses[side][len(c.pauses[side])-1].To = time.Now()
	if c.pids[side] != 0 {
		host.Resume(c.pids[side])
	}
}

// alternateUntil stops when one side has ended, and lets the other finish.
func (c *turnClock) alternateUntil(ended <-chan struct{}) {
	for {
		select {
		case <-ended:
			c.resume(c.waiting)
			return
		case <-time.After(duration(clockTurn)):
			next := c.waiting
			c.pause(1 - next)
			c.resume(next)
		}
	}
}

// discount takes a side's pauses out of its result.
func (c *turnClock) discount(side int, r *agent.Result) {
	if len(c.pauses[side]) == 0 {
		return
	}
	for _, pause := range c.pauses[side] {
		from := max(pause.From.UnixNano(), r.Longest.From.UnixNano())
		to := min(pause.To.UnixNano(), r.Longest.To.UnixNano())
		r.Paused += time.Duration(max(0, to-from))
	}
	// Each pause wakes its idle threads too. Their waits delayed nothing, and must not bring it below its CPU time.
	running := max(0, r.Timed+r.Queued-r.Paused)
	r.Timed = max(r.Timed-r.Paused, min(r.CPU, running))
	r.Queued = running - r.Timed
	// Waking takes some microseconds of each turn. They would dilute a change, and are not in the CPU time.
	if computesAlone(coresOf(*r)) {
		r.Timed = min(r.Timed, r.CPU)
	}
}
