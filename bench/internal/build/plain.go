package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/sampler"
	"github.com/tourbench/tourbench/bench/internal/sampler/agent"
	"github.com/tourbench/tourbench/bench/internal/store"
	"github.com/tourbench/tourbench/internal/lazy"
)

// Exactly is the pattern for one benchmark and any below it.
func Exactly(name string) string {
	return "^Benchmark" + strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^") + "$"
}

// A plainRun is a sampler.Process for a binary without the agent. It runs the binary as go test does, and then
// tells of each benchmark as the agent would have.
type plainRun struct {
	output string
	events []agent.Event
	end    error
}

func (r *plainRun) Next(time.Duration) (agent.Event, error) {
	if len(r.events) == 0 {
		return agent.Event{}, r.end
	}
	event := r.events[0]
	r.events = r.events[1:]
	return event, nil
}

func (*plainRun) Send(agent.Order) {}
func (*plainRun) PID() int         { return 0 }
func (r *plainRun) Close() string  { return r.output }

// A watchedLog puts off a deadline whenever a benchmark begins or ends.
type watchedLog struct {
	host.Log
	deadline *time.Timer
	limit    time.Duration
}

func (w *watchedLog) Write(data []byte) (int, error) {
	if strings.Contains(string(data), "Benchmark") {
		w.deadline.Reset(w.limit)
	}
	return w.Log.Write(data)
}

var announcement = lazy.Regexp(`(?m)^Benchmark(\S*)\r?$`)

func (t *Tests) runPlain(ctx context.Context, l sampler.Launch, args ...string) *plainRun {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	log := &watchedLog{limit: l.Limit, deadline: time.AfterFunc(l.Limit, stop)}
	defer log.deadline.Stop()
	chosen, _ := valueOf(t.Run.RunEnv, "GOMAXPROCS")
	procs, _ := strconv.Atoi(chosen) // the runtime ignores a bad one too
	procs = cmp.Or(t.Run.Procs, max(0, procs), runtime.GOMAXPROCS(0))
	skips := []string{cmp.Or(t.Run.Skip, "^$")}
	for _, name := range l.Omit {
		skips = append(skips, Exactly(name))
	}
	length := "-test.benchtime=" + max(l.Length, time.Millisecond).String()
	if t.Run.WholeCalls > 0 {
		length = fmt.Sprintf("-test.benchtime=%dx", t.Run.WholeCalls)
	}
	own := []string{"-test.v", "-test.benchmem", fmt.Sprint("-test.cpu=", procs), length, "-test.skip=" + strings.Join(skips, "|")}
	cmd := t.command(ctx, l.Layout, append(own, args...)...)
	cmd.Stdout, cmd.Stderr = log, log
	err := host.Start(cmd)
	if err == nil {
		err = host.Wait(cmd)
	}

	set, run := store.ReadOwn(log.String(), procs), &plainRun{output: log.String(), end: sampler.ErrEnd}
	for _, s := range set.Series {
		run.events = append(run.events, agent.Event{Kind: agent.Arrived, Name: s.Name}, endingOf(s))
	}
	hasFailure := slices.ContainsFunc(set.Series, func(s *record.Series) bool { return s.Failure != "" })
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay) || hasFailure && cmd.ProcessState.ExitCode() == 1:
		return run
	case ctx.Err() != nil:
		run.end = &sampler.Fault{Kind: sampler.TimedOut}
	default:
		run.end = &sampler.Fault{Kind: sampler.Crashed, Message: fmt.Sprintf("%s (%v)", log.Cause(), err)}
	}
	if begun := announcement().FindAllStringSubmatch(log.String(), -1); len(begun) > 0 {
		last := begun[len(begun)-1][1]
		if !slices.ContainsFunc(set.Series, func(s *record.Series) bool { return s.Name == last }) {
			run.events = append(run.events, agent.Event{Kind: agent.Arrived, Name: last})
		}
	}
	return run
}

func endingOf(s *record.Series) agent.Event {
	switch {
	case s.Failure != "":
		return agent.Event{Kind: agent.Failed, Name: s.Name, Message: s.Failure}
	case s.Skip != "":
		return agent.Event{Kind: agent.Skipped, Name: s.Name, Message: s.Skip}
	}
	sample := s.Samples[0]
	calls := float64(sample.Calls)
	timed := time.Duration(sample.Seconds * calls * 1e9)
	r := agent.Result{
		Calls: sample.Calls, Timed: timed, CPU: timed, Allocs: uint64(sample.Allocs * calls), Bytes: uint64(sample.Bytes * calls),
		Trials: []agent.Trial{{Calls: sample.Calls, Timed: timed, Wall: timed}}, Reported: map[string]string{},
	}
	for unit, value := range sample.Reported {
		r.Reported[unit] = fmt.Sprint(value)
	}
	r.Reported["ns/op"] = fmt.Sprint(sample.Seconds * 1e9) // which may be its own, and not its timer's
	return agent.Event{Kind: agent.Ended, Name: s.Name, Result: r}
}

// ProfilePlain writes the CPU profile of a whole run of one benchmark, untimed code included.
func (t *Tests) ProfilePlain(ctx context.Context, name string, length time.Duration, file string) error {
	run := t.runPlain(ctx, sampler.Launch{Length: length, Limit: t.Run.Limit() + length}, "-test.bench="+Exactly(name), "-test.cpuprofile="+file)
	if !errors.Is(run.end, sampler.ErrEnd) {
		return cmp.Or(ctx.Err(), fmt.Errorf("it ended its process: %w", run.end))
	}
	return nil
}
