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
	"github.com/tourbench/tourbench/bench/internal/store"
)

// Exactly is the pattern for one benchmark and any below it.
func Exactly(name string) string {
	return "^Benchmark" + strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^") + "$"
}

// AlsoSkipping adds some benchmarks to a pattern for -skip.
func AlsoSkipping(pattern string, names []string) string {
	var skips []string
	if pattern != "" {
		skips = append(skips, pattern)
	}
	for _, name := range names {
		skips = append(skips, Exactly(name))
	}
	return strings.Join(skips, "|")
}

// RunPlain is that of turns.PlainSide.
func (t *Tests) RunPlain(ctx context.Context, layout int, omit []string, length, limit time.Duration) *record.Set {
	return t.runPlain(ctx, layout, limit, "-test.benchtime="+length.String(), "-test.skip="+AlsoSkipping(t.Run.Skip, omit))
}

// ProfilePlain writes the profiles of a whole run of one benchmark, untimed code included.
func (t *Tests) ProfilePlain(ctx context.Context, name string, length, limit time.Duration, cpuFile string) error {
	set := t.runPlain(ctx, 0, limit+length, "-test.bench="+Exactly(name), "-test.benchtime="+length.String(), "-test.cpuprofile="+cpuFile)
	if set.Crash != "" {
		return errors.New(set.Crash)
	}
	return ctx.Err()
}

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

var announcement = regexp.MustCompile(`(?m)^Benchmark(\S*)\r?$`)

func (t *Tests) runPlain(ctx context.Context, layout int, limit time.Duration, args ...string) *record.Set {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	log := &watchedLog{limit: limit, deadline: time.AfterFunc(limit, func() { stop(fmt.Errorf("timed out after %v", limit)) })}
	defer log.deadline.Stop()

	chosen, _ := valueOf(t.Run.RunEnv, "GOMAXPROCS")
	procs, _ := strconv.Atoi(chosen) // the runtime ignores a bad one too
	procs = cmp.Or(t.Run.Procs, max(0, procs), runtime.GOMAXPROCS(0))
	cmd := t.command(ctx, layout, slices.Concat([]string{"-test.v", "-test.benchmem", fmt.Sprint("-test.cpu=", procs)}, args)...)
	cmd.Stdout, cmd.Stderr = log, log
	err := host.Start(cmd)
	if err == nil {
		err = host.Wait(cmd)
	}

	set := store.ReadOwn(log.String(), procs)
	hasFailure := slices.ContainsFunc(set.Series, func(s *record.Series) bool { return s.Failure != "" })
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		set.Crash = "" // whatever it printed
	case ctx.Err() != nil:
		set.Crash = context.Cause(ctx).Error()
	case set.Crash == "" && !hasFailure:
		set.Crash = fmt.Sprintf("%s (%v)", log.Cause(), err)
	}
	if begun := announcement.FindAllStringSubmatch(log.String(), -1); set.Crash != "" && len(begun) > 0 {
		set.CrashedIn = begun[len(begun)-1][1]
	}
	return set
}
