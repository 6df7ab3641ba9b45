package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tourbench/tourbench/bench/internal/measure"
	"github.com/tourbench/tourbench/bench/internal/process"
	"github.com/tourbench/tourbench/bench/internal/verdict"
	"github.com/tourbench/tourbench/internal/human"
	"github.com/tourbench/tourbench/internal/memory"
)

// peerRounds is few, because one round takes minutes.
const peerRounds = 3

// A job is one count, made by peers and by tourbench.
type job struct {
	Name     string     `json:"name"`
	Programs []*program `json:"programs"`

	answer string
}

// A program is a whole process, timed once a round.
type program struct {
	Name    string    `json:"name"`
	Peer    bool      `json:"peer"`
	Seconds []float64 `json:"seconds"`
	Memory  uint64    `json:"memory"` // the peak, in bytes

	argv []string
}

// measurePeers times the bench binary beside the programs in a folder, and checks every answer.
func measurePeers(ctx context.Context, bench, folder string) error {
	scratch, err := os.MkdirTemp("", "tourbench-peers-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	m := jobMaker{bench: bench, folder: folder, scratch: scratch}
	jobs := slices.Concat(m.gridJobs(), m.graphJobs())
	if m.err != nil {
		return m.err
	}
	return conduct(ctx, peersFile, len(jobs), func(i int) (*job, error) { return jobs[i], jobs[i].measure(ctx) })
}

func (j *job) measure(ctx context.Context) (err error) {
	var subjects []*measure.Subject
	for _, p := range j.Programs {
		take := func(ctx context.Context, _ measure.Order) (measure.Reading, error) { return p.run(ctx, j.answer) }
		subjects = append(subjects, &measure.Subject{Take: take})
	}
	var loop measure.Loop
	for err == nil && loop.Rounds < peerRounds {
		err = loop.Round(ctx, subjects)
	}
	for _, s := range subjects {
		err = errors.Join(err, s.Err)
	}
	return err
}

func (p *program) run(ctx context.Context, answer string) (r measure.Reading, _ error) {
	var output strings.Builder
	cmd := process.Command(ctx, p.argv[0], p.argv[1:]...)
	cmd.Stdout, cmd.Stderr = &output, &output
	began := time.Now()
	err := process.Run(ctx, cmd)
	r.Seconds = time.Since(began).Seconds()
	if err != nil || !regexp.MustCompile(`\b`+answer+`\b`).MatchString(output.String()) {
		return r, errors.Join(err, fmt.Errorf("%s did not print %s: %.300q", p.Name, answer, output.String()))
	}
	p.Seconds, p.Memory = append(p.Seconds, r.Seconds), max(p.Memory, peakMemory(cmd.ProcessState))
	return r, nil
}

// gains are the time of the fastest peer over that of a program, in each round.
func (j *job) gains(p *program) (gains []float64) {
	peers := slices.DeleteFunc(slices.Clone(j.Programs), func(p *program) bool { return !p.Peer })
	best := slices.MinFunc(peers, func(a, b *program) int { return cmp.Compare(verdict.Middle(a.Seconds), verdict.Middle(b.Seconds)) })
	for round, seconds := range p.Seconds {
		gains = append(gains, best.Seconds[round]/seconds)
	}
	return gains
}

func peersTable(e experiment[*job]) string {
	t := human.Table{Header: []string{"job", "program", "time", "memory", "gain", "range"}, Align: "llrrrl"}
	for _, j := range e.Trials {
		name := j.Name
		for _, p := range j.Programs {
			gain, spread := "", ""
			if gains := j.gains(p); !p.Peer {
				gain, spread = human.Times(verdict.Middle(gains)), human.Figure(slices.Min(gains))+" to "+human.Figure(slices.Max(gains))
			}
			t.Add(name, p.Name, human.Seconds(verdict.Middle(p.Seconds)), memory.Format(p.Memory), gain, spread)
			name = ""
		}
	}
	return t.Markdown() + e.footnote()
}
