// Package worker is the small program that bench tune builds again and again. It holds the
// strategies and the benchmark body and little else, so that a build under new flags is quick.
package worker

import (
	"context"
	"fmt"
	"time"

	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/enumerators/verify"
	"github.com/tourbench/tourbench/internal/atomicfile"
	"github.com/tourbench/tourbench/internal/flame"
	"github.com/tourbench/tourbench/internal/meter"
	"github.com/tourbench/tourbench/internal/runfile"
	"github.com/tourbench/tourbench/internal/workload"
)

// A Request asks for one sample of a strategy. With neither a board nor a walk it gets a typical one.
type Request struct {
	Strategy string
	Board    *tour.Board
	Walk     string
	Verify   bool   // run the suite first
	Profile  string // a file for a CPU profile
}

// A Reply holds the sample, or says why there is none.
type Reply struct {
	Refusal string // the request is at fault
	Failure string // the strategy is

	Workload string
	Params   []tour.Param
	Sample   runfile.Sample
	Lines    []runfile.HotLine
}

const (
	sampleTime  = 30 * time.Millisecond
	profileTime = 3 * time.Second
)

// Serve answers a request.
func Serve(ctx context.Context, request Request) Reply {
	c, w, err := resolve(request)
	if err != nil {
		return Reply{Refusal: err.Error()}
	}
	reply := Reply{Workload: w.Name}
	if c.Counter != nil {
		reply.Params = c.Counter.Info().Params
	}
	if err := reply.measure(ctx, request, c, w); err != nil {
		reply.Failure = err.Error()
	}
	return reply
}

func resolve(request Request) (c *workload.Contender, w *workload.Workload, err error) {
	if c, err = workload.Find(workload.Builtin(), request.Strategy); err != nil {
		return nil, nil, err
	}
	switch w = c.Typical(); {
	case request.Board != nil:
		w = workload.ForBoard(*request.Board)
	case request.Walk != "":
		if w, err = workload.ForWalk(request.Walk); err != nil {
			return nil, nil, err
		}
	}
	if !c.Solves(w) {
		return nil, nil, fmt.Errorf("%s cannot run %s: boards are for the tour strategies, and walks for the queen's", c.Name, w.Name)
	}
	return c, w, c.Supports(w)
}

func (reply *Reply) measure(ctx context.Context, request Request, c *workload.Contender, w *workload.Workload) (err error) {
	if request.Verify {
		if err := c.Verify(ctx, verify.Quick).Err(); err != nil {
			return err
		}
	}
	if err := w.Prepare(ctx, []string{c.Name}, nil); err != nil {
		return err
	}
	gauge := meter.Open()
	defer gauge.Close()
	if reply.Sample, _, err = w.Sample(ctx, gauge, c, workload.For(sampleTime)); err != nil || request.Profile == "" {
		return err
	}
	cpu, _, err := flame.Record(ctx, profileTime, w.Caller(c))
	if err != nil {
		return err
	}
	reply.Lines = cpu.HotLines(12)
	return atomicfile.Write(request.Profile, cpu.Raw.Write)
}
