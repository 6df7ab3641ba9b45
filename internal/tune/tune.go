// Package tune tries the settings that can make a strategy faster without an edit.
//
// The best of many noisy timings looks better than it is. So the variants are only screened
// against each other, and the winner must then beat the default in fresh rounds and fresh link layouts.
package tune

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tourbench/tourbench/internal/atomicfile"
	"github.com/tourbench/tourbench/internal/gate"
	"github.com/tourbench/tourbench/internal/gobuild"
	"github.com/tourbench/tourbench/internal/process"
	"github.com/tourbench/tourbench/internal/verdict"
	"github.com/tourbench/tourbench/internal/worker"
)

const (
	screeningRounds = 12
	// leastGain is what a winner must gain to be worth a special build.
	leastGain = 0.02
)

// ErrWrong marks a strategy that fails as it stands.
var ErrWrong = errors.New("there is nothing to tune")

// A tuner is a tuning under way.
type tuner struct {
	request       worker.Request
	root, scratch string
	progress      func(label string) func(done float64)
	builds        int
}

// Run tunes a strategy in the checkout round the current folder. The budget is for confirming the winner.
func Run(ctx context.Context, request worker.Request, budget time.Duration, progress func(label string) func(float64)) (*Report, error) {
	root, err := gobuild.ModuleRoot(ctx, "tune")
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(filepath.Join(root, workerPackage)); err != nil {
		return nil, errors.New("tune needs the source: run it inside a checkout of tourbench")
	}
	t := &tuner{request: request, root: root, progress: progress}
	if t.scratch, err = os.MkdirTemp("", "tourbench-tune-"); err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(t.scratch) }()

	standard := &variant{name: "default"}
	if standard.binary, err = t.build(ctx, standard); err != nil {
		return nil, err
	}
	first, err := t.ask(ctx, standard, standard.binary, true, t.profile())
	if err != nil {
		return nil, err
	}
	report := &Report{strategy: request.Strategy, workload: first.Workload, standard: standard, variants: variants(first)}
	if report.hotLines, err = annotate(ctx, root, first.Lines); err != nil {
		return nil, err
	}
	ranked := t.screen(ctx, standard, report.variants)
	if both := combined(ranked); both != nil {
		// The two finalists meet in rounds of their own.
		finalists := []*variant{both, ranked[0]}
		report.variants, ranked = append(report.variants, both), t.screen(ctx, standard, finalists)
	}
	if len(ranked) > 0 && ranked[0].speedup.Value > 1+leastGain {
		err = t.confirm(ctx, report, ranked[0], budget)
	}
	return report, cmp.Or(ctx.Err(), err, standard.failure)
}

const workerPackage = "./internal/cmd/worker"

func (t *tuner) profile() string { return filepath.Join(t.scratch, "cpu.pprof") }

func (t *tuner) build(ctx context.Context, v *variant) (string, error) {
	t.builds++
	binary := gobuild.Executable(t.scratch, fmt.Sprint("worker", t.builds))
	args := slices.Concat([]string{"build", "-buildvcs=false", "-o", binary}, v.buildFlags(t.profile()), []string{workerPackage})
	_, err := gobuild.Go(ctx, t.root, v.buildEnv, args...)
	return binary, err
}

func (t *tuner) ask(ctx context.Context, v *variant, binary string, verify bool, profile string) (reply worker.Reply, err error) {
	request := t.request
	request.Strategy, request.Verify, request.Profile = request.Strategy+v.settings, verify, profile
	input, err := json.Marshal(request)
	if err != nil {
		return reply, err
	}
	var output, complaints bytes.Buffer
	cmd := process.Command(ctx, binary)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = append(cmd.Environ(), v.runEnv...), bytes.NewReader(input), &output, &complaints
	if err := cmp.Or(process.Run(cmd), json.Unmarshal(output.Bytes(), &reply)); err != nil {
		return reply, fmt.Errorf("%w: it crashed (%w): %.200q", ErrWrong, err, complaints.String())
	}
	switch {
	case reply.Refusal != "":
		err = errors.New(reply.Refusal)
	case reply.Failure != "":
		err = fmt.Errorf("%w: %s", ErrWrong, reply.Failure)
	}
	return reply, err
}

// screen builds and verifies the variants, times them in rotation, and returns those that passed, the fastest first.
func (t *tuner) screen(ctx context.Context, standard *variant, all []*variant) []*variant {
	progress := t.progress("building")
	for i, v := range all {
		if v.binary != "" {
			continue
		}
		if v.binary = standard.binary; v.rebuilds() {
			v.binary, v.failure = t.build(ctx, v)
		}
		if v.failure == nil {
			_, v.failure = t.ask(ctx, v, v.binary, true, "")
		}
		progress(float64(i+1) / float64(len(all)))
	}
	field := append([]*variant{standard}, all...)
	progress = t.progress("screening")
	for round := range screeningRounds {
		for i := range field {
			if v := field[(i+round)%len(field)]; v.failure == nil {
				var reply worker.Reply
				reply, v.failure = t.ask(ctx, v, v.binary, false, "")
				v.seconds = append(v.seconds[:round], reply.Sample.Seconds)
			}
		}
		progress(float64(round+1) / screeningRounds)
	}
	passed := slices.DeleteFunc(slices.Clone(all), func(v *variant) bool { return v.failure != nil || standard.failure != nil })
	for _, v := range passed {
		v.speedup = verdict.Paired(standard.seconds, v.seconds, verdict.Alpha)
	}
	slices.SortStableFunc(passed, func(a, b *variant) int { return cmp.Compare(b.speedup.Value, a.speedup.Value) })
	return passed
}

func (t *tuner) confirm(ctx context.Context, report *Report, winner *variant, budget time.Duration) (err error) {
	sides := [2]*variant{report.standard, winner}
	var linkers [2]gobuild.Linker
	for side, v := range sides {
		linkers[side] = gobuild.Linker{
			Dir: t.root, Package: workerPackage, Flags: v.buildFlags(t.profile()), Env: v.buildEnv, Scratch: t.scratch, Name: fmt.Sprint("side", side),
		}
	}
	link := func(ctx context.Context, side, layouts int) error { return linkers[side].Link(ctx, layouts) }
	duel := &gate.Duel{Measure: func(ctx context.Context, side, layout int) (float64, error) {
		reply, err := t.ask(ctx, sides[side], linkers[side].Binaries[layout], false, "")
		return reply.Sample.Seconds, err
	}}
	m := gate.Match{Duels: []*gate.Duel{duel}, Link: link, Threshold: leastGain, Budget: budget, Progress: t.progress("confirming")}
	if err := m.Decide(ctx); err != nil || duel.Err != nil {
		return cmp.Or(err, duel.Err)
	}
	report.candidate, report.duel = winner, duel
	if !report.confirmed() {
		return nil
	}
	var profile string
	if winner.pgo {
		if profile, err = t.keepProfile(); err != nil {
			return err
		}
	}
	report.commands = winner.commands(t.request.Strategy, profile)
	return nil
}

// keepProfile saves the profile that a winning build needs, and returns its path from the checkout's root.
func (t *tuner) keepProfile() (string, error) {
	name := filepath.Join("results", time.Now().Format("tune-20060102-150405"), "default.pgo")
	data, err := os.ReadFile(t.profile())
	if err = cmp.Or(err, os.MkdirAll(filepath.Join(t.root, filepath.Dir(name)), 0o777)); err != nil {
		return "", err
	}
	return name, atomicfile.WriteBytes(filepath.Join(t.root, name), data)
}
