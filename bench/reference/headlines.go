package main

import (
	"slices"
	"strings"

	"github.com/tourbench/tourbench/internal/human"
)

const headlinesText = `- The tours of a 14x14 grid are counted **{sweep} times as fast as by TdZdd**,
  a library for counting paths in any graph.
  The closed knight's tours of 10x6 are counted **{knight} times as fast**
  as by the faster of TdZdd and Knuth's DYNAHAM.
- The closed tours of 18x18, modulo one large number, are counted **{residue} times as fast as by FastGridPathCounter**,
  which is made for that job.
- Reaching every tour of 7x8 one by one is **{search} times as fast as with Knuth's SSHAM**,
  a general search for Hamiltonian cycles.
  On the closed knight's tours of 6x7 our search runs **{reach} times** as fast as it.
- Self-avoiding paths across 16x16 are counted **{path} times as fast as by GGCount**,
  which holds the record for them.
  Forty terms of the knight's strip of five rows come **{strip} times** as fast as from Knuth's DYNAHAMP.
- On one search tree, {kernels} vectors run **{batch} times as fast as a scalar C program**.
  Like for like, the same recursion in Go runs {pruned} times as fast as the C,
  and branch-free Go {batch-go} times.
- Square grids are counted up to **23x23**.
  The OEIS lists them up to 15x15, and those from 17x17 on were not found in print.
  Their tours between two neighbouring corners are counted up to **24x24**,
  three sizes past the published ones.
`

// headlines returns the README's list of gains.
func (m measurements) headlines() string {
	figures := strings.NewReplacer(
		"{sweep}", m.gainOverPeer(sweepJob),
		"{knight}", m.gainOverPeer(knightJob),
		"{residue}", m.gainOverPeer(residueJob),
		"{search}", m.gainOverPeer(searchJob),
		"{reach}", m.gainOverPeer(reachJob),
		"{path}", m.gainOverPeer(pathJob),
		"{strip}", m.gainOverPeer(stripJob),
		"{kernels}", m.run.Machine.Kernels,
		"{batch}", m.gainOverC("batch"),
		"{pruned}", m.gainOverC("pruned"),
		"{batch-go}", m.gainOverC("batch-go"),
	)
	return figures.Replace(headlinesText)
}

// gainOverPeer returns the gain of the first of our programs in the named job.
func (m measurements) gainOverPeer(name string) string {
	jobs := slices.Concat(m.peers.Trials, m.pathPeers.Trials)
	isNamed := func(j *job) bool { return j.Name == name }
	named := jobs[slices.IndexFunc(jobs, isNamed)]
	isOurs := func(p *program) bool { return !p.Peer }
	ours := named.Programs[slices.IndexFunc(named.Programs, isOurs)]
	return human.Figure(named.gain(ours))
}

func (m measurements) gainOverC(strategy string) string {
	return human.Figure(m.gain(step{"7x7", "c", strategy}).Value)
}
