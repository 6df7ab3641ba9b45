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

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/stats"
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

	argv      []string
	ownAnswer string // if it counts in another way than the job does
}

// measurePeers times the bench binary beside the programs in a folder, and checks every answer.
func measurePeers(ctx context.Context, bench, folder string) error {
	return measureJobs(ctx, peersFile, bench, folder, func(m *jobMaker) []*job { return slices.Concat(m.gridJobs(), m.graphJobs()) })
}

func measurePathPeers(ctx context.Context, bench, folder string) error {
	return measureJobs(ctx, pathPeersFile, bench, folder, func(m *jobMaker) []*job { return m.pathJobs(ctx) })
}

func measureJobs(ctx context.Context, file, bench, folder string, list func(*jobMaker) []*job) error {
	scratch, err := os.MkdirTemp("", "tourbench-peers-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	m := jobMaker{bench: bench, folder: folder, scratch: scratch}
	jobs := list(&m)
	if m.err != nil {
		return m.err
	}
	return conduct(ctx, file, len(jobs), func(i int) (*job, error) { return jobs[i], jobs[i].measure(ctx) })
}

// measure runs the programs in turn, and every other round backwards, so that a drift falls on all alike.
func (j *job) measure(ctx context.Context) error {
	order := slices.Clone(j.Programs)
	for range peerRounds {
		for _, p := range order {
			if err := p.run(ctx, cmp.Or(p.ownAnswer, j.answer)); err != nil {
				return err
			}
		}
		slices.Reverse(order)
	}
	return nil
}

func (p *program) run(ctx context.Context, answer string) error {
	var output strings.Builder
	cmd := host.Command(ctx, p.argv[0], p.argv[1:]...)
	cmd.Stdout, cmd.Stderr = &output, &output
	began := time.Now()
	err := host.Run(cmd)
	seconds := time.Since(began).Seconds()
	if err != nil || !regexp.MustCompile(`\b`+answer+`\b`).MatchString(output.String()) {
		return errors.Join(err, fmt.Errorf("%s did not print %s: %.300q", p.Name, answer, output.String()))
	}
	p.Seconds, p.Memory = append(p.Seconds, seconds), max(p.Memory, peakMemory(cmd.ProcessState))
	return nil
}

func (j *job) String() string { return j.Name }

func (p *program) medianSeconds() float64 { return stats.Median(p.Seconds) }

func (j *job) fastestPeer() *program {
	peers := slices.DeleteFunc(slices.Clone(j.Programs), func(p *program) bool { return !p.Peer })
	return slices.MinFunc(peers, func(a, b *program) int { return cmp.Compare(a.medianSeconds(), b.medianSeconds()) })
}

// gain divides the two times that the table shows, so that a reader can check it.
func (j *job) gain(p *program) float64 { return j.fastestPeer().medianSeconds() / p.medianSeconds() }

// gainRange gives the least and the greatest gain within one round.
func (j *job) gainRange(p *program) string {
	var gains []float64
	for round, peerSeconds := range j.fastestPeer().Seconds {
		gains = append(gains, peerSeconds/p.Seconds[round])
	}
	return human.Figure(slices.Min(gains)) + " to " + human.Figure(slices.Max(gains))
}

func peersTable(e experiment[*job]) string {
	t := human.Table{Header: []string{"job", "program", "time", "memory", "gain", "range"}, Align: "llrrrl"}
	for _, j := range e.Trials {
		name := j.Name
		for _, p := range j.Programs {
			gain, spread := "", ""
			if !p.Peer {
				gain, spread = human.Times(j.gain(p)), j.gainRange(p)
			}
			t.Add(name, p.Name, human.Seconds(p.medianSeconds()), memory.Format(p.Memory), gain, spread)
			name = ""
		}
	}
	return t.Markdown() + e.footnote()
}
