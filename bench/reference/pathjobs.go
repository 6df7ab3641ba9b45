package main

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"os/exec"
	"strconv"
	"strings"

	"github.com/tourbench/tourbench/enumerators/known"
)

// The jobs that the headlines name.
const (
	pathJob  = "self-avoiding paths across 16x16"
	stripJob = "open knight's tours of 5x1 to 5x40"
	reachJob = "closed knight's tours of 6x7, reaching each"
)

// pathJobs have answers beyond the stored terms. There a peer must print what the sweeps give.
func (m *jobMaker) pathJobs(ctx context.Context) (jobs []*job) {
	for _, side := range []int{14, 16, 18} {
		selfAvoiding := func(name, peerFlags, ourFlags string) {
			ours := m.ours("frontier", fmt.Sprint(side, " --visit any --threads 1 ", ourFlags))
			peer := m.peer("GGCount", "ggcount_single", append(strings.Fields(peerFlags), strconv.Itoa(side-1))...)
			jobs = append(jobs, &job{Name: fmt.Sprintf("%s %dx%[2]d", name, side), answer: m.answerOf(ctx, ours).String(), Programs: []*program{peer, ours}})
		}
		selfAvoiding("self-avoiding paths across", "-q", fmt.Sprintf("--end %d,%[1]d", side))
		selfAvoiding("all cycles of", "-q -c", "--closed")
	}
	closed, _ := known.Lookup("A175881")
	reaching := &job{Name: reachJob, answer: closed.Terms[7-closed.First].String(), Programs: []*program{
		m.peer("SSHAM", "ssham", m.file(graphBase(m.graphOf("knight", 7, 6)))),
		m.ours("graph-forced", "7x6 --piece knight --closed --strategy graph-forced"),
		m.ours("graph-bitboard", "7x6 --piece knight --closed --strategy graph-bitboard"),
	}}
	return append(jobs, reaching, m.knightsStrip(ctx))
}

func (m *jobMaker) knightsStrip(ctx context.Context) *job {
	const rows, terms = 5, 40
	long := m.graphOf("knight", terms, rows)
	directed := m.answerOf(ctx, m.ours("graph-sweep", fmt.Sprintf("%dx%d --piece knight --start any", rows, terms)))
	peer := m.peer("DYNAHAMP", "dynahamp", m.file(graphBase(long)))
	peer.ownAnswer = new(big.Int).Rsh(directed, 1).String() // it counts a path and its reverse once
	command := fmt.Sprintf("sequence --rows %d --terms %d --piece knight --start any --threads 1", rows, terms)
	ours := &program{Name: "sequence", argv: append([]string{m.bench}, strings.Fields(command)...)}
	return &job{Name: stripJob, answer: directed.String(), Programs: []*program{peer, ours}}
}

// answerOf runs a count in a process of its own, since every later program would inherit the peak memory of this one.
func (m *jobMaker) answerOf(ctx context.Context, p *program) *big.Int {
	output, err := exec.CommandContext(ctx, p.argv[0], p.argv[1:]...).Output()
	count := new(big.Int)
	_, scanErr := fmt.Sscan(string(output), count)
	m.err = cmp.Or(m.err, err, scanErr)
	return count
}
